# Run from this directory: the plugin's path is relative to the working directory.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
---
kind: Extensions
apiVersion: kindred/v1alpha1
registry:
  port: 5002
  auth: { username: dev, password: example }
credentialProviders:
  - path: ./static-login
    matchImages: ["localhost:5002"]
    env:
      - { name: REGISTRY_USERNAME, value: dev }
      - { name: REGISTRY_PASSWORD, value: example }
