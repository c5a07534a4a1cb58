# The portable suite and Kubernetes' own, on real kindest/node images, which the lab cannot pull.
# See docs/contributing/testing.md.
name: Real images

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  portable:
    name: ${{ matrix.node.version }}, ${{ matrix.provider }}, ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        # podman runs as the runner's own user, and so is rootless.
        provider: [docker, podman]
        # Tags get pushed again, so each image is pinned by its digest.
        node:
          - version: v1.25.16
            digest: sha256:6110314339b3b44d10da7d27881849a87e092124afab5956f2e10ecdb463b025
          - version: v1.29.4
            digest: sha256:3abb816a5b1061fb15c6e9e60856ec40d56b7b52bcea5f5f1350bc6e2320b6f8
          - version: v1.31.14
            digest: sha256:6f86cf509dbb42767b6e79debc3f2c32e4ee01386f0489b3b2be24b0a55aac2b
          - version: v1.34.11
            digest: sha256:44e222ee2132dab25ff87301682f89eb82c7880ea3a1bf543bfe9708fd08d67d
          - version: v1.37.0
            digest: sha256:a1ed56cfb0e7b93589bdf97c8cd566405a265939e3620fc4f5de89adff580ae5
        exclude:
          - { runner: ubuntu-24.04-arm, provider: podman }
    env:
      KINDRED_PROVIDER: ${{ matrix.provider }}
      E2E_NODE_IMAGE: docker.io/kindest/node:${{ matrix.node.version }}@${{ matrix.node.digest }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: actions/setup-node@v6
        with:
          node-version: 22

      - name: Allow several nodes their inotify instances
        run: sudo sysctl fs.inotify.max_user_instances=512 fs.inotify.max_user_watches=524288

      - name: Prepare for rootless nodes
        if: matrix.provider == 'podman'
        run: |
          sudo modprobe --all ip_tables ip6_tables iptable_nat ip6table_nat nf_tables nft_hash nft_queue
          sudo mkdir -p /etc/systemd/system/user@.service.d
          printf '[Service]\nDelegate=yes\n' | sudo tee /etc/systemd/system/user@.service.d/delegate.conf
          sudo systemctl daemon-reload
          sudo loginctl enable-linger "$USER"
          sudo systemctl restart "user@$UID.service"
          echo "XDG_RUNTIME_DIR=/run/user/$UID" >>"$GITHUB_ENV"
          echo "DBUS_SESSION_BUS_ADDRESS=unix:path=/run/user/$UID/bus" >>"$GITHUB_ENV"

      - name: Take kubectl from the node image, so that their versions match
        run: |
          mkdir "$RUNNER_TEMP/bin"
          container=$("$KINDRED_PROVIDER" create "$E2E_NODE_IMAGE")
          "$KINDRED_PROVIDER" cp "$container:/usr/bin/kubectl" "$RUNNER_TEMP/bin/kubectl"
          "$KINDRED_PROVIDER" rm "$container"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"

      - run: scripts/test --portable

  conformance:
    name: Conformance, ${{ matrix.node.version }}
    # The whole suite is too long for each pull request.
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        node:
          - version: v1.34.11
            digest: sha256:44e222ee2132dab25ff87301682f89eb82c7880ea3a1bf543bfe9708fd08d67d
          - version: v1.37.0
            digest: sha256:a1ed56cfb0e7b93589bdf97c8cd566405a265939e3620fc4f5de89adff580ae5
    env:
      KINDRED_PROVIDER: docker
      E2E_NODE_IMAGE: docker.io/kindest/node:${{ matrix.node.version }}@${{ matrix.node.digest }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: actions/setup-node@v6
        with:
          node-version: 22

      - name: Allow several nodes their inotify instances
        run: sudo sysctl fs.inotify.max_user_instances=512 fs.inotify.max_user_watches=524288

      - name: Take kubectl from the node image, so that their versions match
        run: |
          mkdir "$RUNNER_TEMP/bin"
          docker run --rm --entrypoint cat "$E2E_NODE_IMAGE" /usr/bin/kubectl >"$RUNNER_TEMP/bin/kubectl"
          chmod +x "$RUNNER_TEMP/bin/kubectl"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"

      - run: scripts/conformance

      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: conformance-${{ matrix.node.version }}
          path: temp/conformance
