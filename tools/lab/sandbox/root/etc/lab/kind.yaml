kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
# Without this, no pod starts on a host that lacks CAP_SYS_RESOURCE.
containerdConfigPatches:
  - |
    [plugins."io.containerd.grpc.v1.cri"]
      restrict_oom_score_adj = true
nodes:
  - role: control-plane
    image: lab.test/node:v1.34.3
