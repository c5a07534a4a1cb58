# One patch of each kind. None names an apiVersion, so they apply to every Kubernetes version.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
name: patches
kubeadmConfigPatches:
  - |
    kind: ClusterConfiguration
    apiServer:
      extraArgs:
        service-node-port-range: 20000-32767
    ---
    kind: KubeletConfiguration
    maxPods: 200
kubeadmConfigPatchesJSON6902:
  - kind: ClusterConfiguration
    patch: |
      - op: add
        path: /apiServer/certSANs/-
        value: cluster.example
containerdConfigPatches:
  - |
    [plugins."io.containerd.grpc.v1.cri"]
      enable_cdi = true
containerdConfigPatchesJSON6902:
  - |
    [{"op": "add", "path": "/debug", "value": {"level": "debug"}}]
