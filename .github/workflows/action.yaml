# This repository's own Action on a real runner, which the lab can only imitate. See docs/guide/ci.md.
name: Action

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  cluster:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: cluster
        uses: ./
        with:
          kubernetes_version: "1.34"
          ready: true
          registry: true
          cloud_provider: true
      - name: Run a pod from the registry
        env:
          IMAGE: ${{ steps.cluster.outputs.LOCAL_REGISTRY }}/busybox:1.37
        run: |
          docker pull busybox:1.37
          docker tag busybox:1.37 "$IMAGE"
          docker push "$IMAGE"
          kubectl run hello --image "$IMAGE" --restart Never --attach -- true
          kind get clusters | grep -x chart-testing
