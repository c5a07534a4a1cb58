# Three control planes behind a load balancer, and two workers that share a directory with the host.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
name: ha
nodes:
  - role: control-plane
  - role: control-plane
  - role: control-plane
  - &worker
    role: worker
    extraMounts:
      - hostPath: .
        containerPath: /src
        readOnly: true
  - *worker
