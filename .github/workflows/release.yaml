# While changesets are pending, keeps a pull request open that turns them into a version. Once that is merged,
# builds the version and publishes it. Run by hand, it builds and tests every file and publishes nothing.
# See docs/contributing/releasing.md.
name: Release

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: ${{ github.workflow }}

defaults:
  run:
    shell: bash

env:
  # This is also the Node.js inside the executables.
  NODE_VERSION: 24

jobs:
  version:
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    outputs:
      version: ${{ steps.due.outputs.version }}
      due: ${{ steps.due.outputs.due }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ env.NODE_VERSION }}
      - run: |
          npm install --global "$(node -p 'require("./package.json").packageManager')"
          pnpm install --frozen-lockfile --ignore-scripts
      - id: changesets
        if: github.event_name == 'push'
        uses: changesets/action@v1
        with:
          version: scripts/version
          title: Release the next version
          commit: Release the next version
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - id: due
        name: See whether this version is still to be released
        env:
          PENDING: ${{ steps.changesets.outputs.hasChangesets }}
        run: |
          version=$(node -p 'require("./package.json").version')
          due=false
          if [[ $PENDING == false && ! $(git tag --list "v$version") ]]; then due=true; fi
          printf 'version=%s\ndue=%s\n' "$version" "$due" >>"$GITHUB_OUTPUT"

  packages:
    needs: version
    if: needs.version.outputs.due == 'true' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ env.NODE_VERSION }}
      - run: scripts/check-packages
      - name: Name this repository in each package, as provenance requires
        run: |
          for package in packages/* apps/*; do
            (cd "$package" && npm pkg set repository.type=git repository.directory="$package" \
              repository.url="git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git")
          done
      - run: scripts/pack "$RUNNER_TEMP/packages"
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: ${{ runner.temp }}/packages
          if-no-files-found: error

  executable:
    needs: [version, packages]
    name: ${{ matrix.file }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        # Node.js does not support single executables on Intel Macs, which install the npm package instead.
        include:
          - { runner: ubuntu-24.04, file: kindred-linux-amd64 }
          - { runner: ubuntu-24.04-arm, file: kindred-linux-arm64 }
          - { runner: macos-15, file: kindred-darwin-arm64 }
          - { runner: windows-2025, file: kindred-windows-amd64.exe }
          - { runner: windows-11-arm, file: kindred-windows-arm64.exe }
    env:
      FILE: temp/${{ matrix.file }}
      VERSION: ${{ needs.version.outputs.version }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ env.NODE_VERSION }}
      - run: |
          npm install --global "$(node -p 'require("./package.json").packageManager')"
          pnpm install --frozen-lockfile --ignore-scripts --filter @kindred/packaging
      - uses: actions/download-artifact@v8
        with:
          name: packages
          path: temp/packages
      - name: Build it from the bundles in the tarball, so that every platform has the same code
        run: |
          tar -xzf "temp/packages/kindred-$VERSION.tgz" --strip-components 1
          node tools/packaging/executable.js temp/executable
          mv temp/executable/* "$FILE"
      - run: node tools/packaging/smoke.js "$FILE"
      - name: Create a cluster
        if: runner.os == 'Linux'
        run: |
          "$FILE" create cluster --ready --cloud-provider
          "$FILE" delete cluster
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.file }}
          path: ${{ env.FILE }}
          if-no-files-found: error

  publish:
    needs: [version, executable]
    if: needs.version.outputs.due == 'true'
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      packages: write
    env:
      VERSION: ${{ needs.version.outputs.version }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ env.NODE_VERSION }}
      - uses: actions/download-artifact@v8
        with:
          path: temp/release
          merge-multiple: true
      - run: node tools/packaging/release-files.js temp/release "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download"

      - uses: docker/setup-buildx-action@v4
      - uses: docker/login-action@v4
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Publish the cloud controller manager's image
        run: |
          tar -xzf "temp/release/kindred-ccm-$VERSION.tgz" -C "$RUNNER_TEMP"
          docker buildx build --push --platform linux/amd64,linux/arm64 \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --tag "ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/kindred-ccm:v$VERSION" \
            --file "$RUNNER_TEMP/package/Containerfile" "$RUNNER_TEMP/package"

      - name: Publish the files. This comes last, since its tag marks the version as released
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk '/^## / { releases++; next } releases == 1' apps/cli/CHANGELOG.md >"$RUNNER_TEMP/notes.md"
          gh release create "v$VERSION" temp/release/* --target "$GITHUB_SHA" --notes-file "$RUNNER_TEMP/notes.md"

  # This comes after the release, so that trouble with npm holds up nothing else.
  npm:
    needs: [version, publish]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      # npm trusts this workflow itself, so there is no token to keep.
      id-token: write
    env:
      VERSION: ${{ needs.version.outputs.version }}
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ env.NODE_VERSION }}
          registry-url: https://registry.npmjs.org
          package-manager-cache: false
      - uses: actions/download-artifact@v8
        with:
          name: packages
          path: packages
      - name: Publish the packages that an earlier attempt did not
        run: |
          for tarball in ./packages/kindred-[a-z]*.tgz; do
            name=$(tar -xzOf "$tarball" package/package.json | jq --raw-output .name)
            if [[ ! $(npm view "$name@$VERSION" version 2>/dev/null) ]]; then
              npm publish "$tarball" --provenance --access public
            fi
          done
