# What needs no engine, on each system that kindred is built on. See docs/contributing/testing.md.
name: Checks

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
  checks:
    name: ${{ matrix.runner }}, Node.js ${{ matrix.node }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
        node: [24]
        include:
          - { runner: ubuntu-24.04, node: 20 }
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
      - name: Install as the README says
        run: |
          npm install --global .
          kindred version
      - id: build
        run: node tools/build/build.js
      - run: npm run lint
      - if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: npm test
