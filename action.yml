name: kindred cluster
description: Creates a Kubernetes cluster with kindred. It takes every input of helm/kind-action.
branding:
  icon: box
  color: green

inputs:
  version:
    description: A release of kind. Nodes get its default image, unless another input or the config names one.
    default: v0.31.0
  config:
    description: The path of a kind config file.
  kubeconfig:
    description: The kubeconfig to write, in place of $KUBECONFIG or ~/.kube/config.
  node_image:
    description: The image of every node.
  cluster_name:
    description: The cluster's name.
    default: chart-testing
  wait:
    description: How long to wait for the control planes to be Ready.
    default: 60s
  verbosity:
    description: From 1 up, kindred prints debug lines.
    default: "0"
  kubectl_version:
    description: The version of kubectl to put on PATH. The default is the cluster's.
  registry:
    description: Whether to run an image registry that the job can push to and the nodes can pull from.
    default: "false"
  registry_image:
    description: The registry's image.
    default: registry:2
  registry_name:
    description: The registry's host name, and its container's name.
    default: kind-registry
  registry_port:
    description: The registry's port on loopback.
    default: "5000"
  registry_enable_delete:
    description: Whether images can be deleted from the registry.
    default: "false"
  install_only:
    description: Whether to put kindred, kind and kubectl on PATH, and create no cluster.
    default: "false"
  ignore_failed_clean:
    description: Whether a failure to clean up is only a warning.
    default: "false"
  cloud_provider:
    description: Whether LoadBalancer Services get an address.
    default: "false"

  provider:
    description: docker, podman or nerdctl. The default is the first that answers.
  kubernetes_version:
    description: A version such as "1.34" or v1.34.11, in place of node_image.
  ingress:
    description: true for Ingress and Gateway API on loopback, or its two ports as HTTP:HTTPS.
    default: "false"
  metrics:
    description: Whether to run metrics-server, for kubectl top and autoscalers.
    default: "false"
  shared_storage:
    description: Whether to add the StorageClass shared, for ReadWriteMany claims.
    default: "false"
  ready:
    description: true or a duration, to wait until every node is Ready and DNS answers, and otherwise fail.
    default: "false"
  save_logs:
    description: Whether to upload the cluster's logs as an artifact when the job fails. Whoever can read the run can download them.
    default: "false"
  pull_early:
    description: Whether to start pulling the node image as the job starts. Turn it off if a step restores the image from a cache.
    default: "true"
  mirror:
    description: Where to download kindred's releases from. It must serve URL/vVERSION/FILE.
  kubectl_mirror:
    description: Where to download kubectl from.
    default: https://dl.k8s.io
  job_status:
    description: How the last step learns whether the job failed. Leave it as it is.
    default: ${{ job.status }}

outputs:
  cluster_name:
    description: The cluster's name.
  context:
    description: The cluster's context in the kubeconfig.
  kubeconfig:
    description: A value for KUBECONFIG that reaches the cluster.
  provider:
    description: The engine that runs the cluster.
  LOCAL_REGISTRY:
    description: The registry's NAME:PORT, if there is one.

runs:
  using: node24
  pre: action/pre.js
  main: action/main.js
  post: action/post.js
