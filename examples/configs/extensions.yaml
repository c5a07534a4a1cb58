# kind reads the first document and ignores the second, so this file serves both tools.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
name: dev
---
kind: Extensions
apiVersion: kindred/v1alpha1
network:
  name: dev
  subnet: 172.30.0.0/16
restartPolicy: always
registry:
  port: 5001
  mirrors: [docker.io]
simulatedNodes:
  replicas: 10
