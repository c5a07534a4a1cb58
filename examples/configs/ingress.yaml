# A worker that takes the host's ports 8080 and 8443, for an ingress controller that selects its label.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
name: ingress
nodes:
  - role: control-plane
  - role: worker
    labels:
      ingress-ready: true
    extraPortMappings:
      - containerPort: 80
        hostPort: 8080
        listenAddress: 127.0.0.1
      - containerPort: 443
        hostPort: 8443
        listenAddress: 127.0.0.1
