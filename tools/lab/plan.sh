# shellcheck shell=bash disable=SC2154 # variants.sh sets the variables
# What the lab is made of, and which stage builds on which. The versions that can be chosen are in variants.sh.

engine_packages=(
  docker.io docker-cli docker-buildx podman netavark aardvark-dns containerd crun runc containernetworking-plugins
  iptables nftables iproute2 procps curl jq ca-certificates catatonit busybox-static util-linux bsdutils git socat
  openssl libstdc++6 libatomic1 haproxy docker-registry
)
node_packages=(
  systemd systemd-sysv runc containernetworking-plugins conntrack iptables nftables iproute2 ethtool kmod
  mount util-linux procps curl jq ca-certificates pigz ipset
)
conformance_packages=(apache2-bin nginx bind9-dnsutils busybox-static curl iproute2 netcat-openbsd openssl)
coredns_version=v1.13.2
gateway_api=v1.5.1

# Prints the directories of the store, and then of the sandbox's root layers, the engines' Debian last.
build_lab() {
  local engines debian kubernetes containerd etcd coredns crictl provisioner policies kind nerdctl kwok helm
  local busybox haproxy registry nodejs kwok_image traefik control_plane network storage preload node store browser
  local for_builds metrics_server previous

  # Debian mostly waits on the disk and the network, so it is fetched while Go compiles.
  stage debian:engines "${engine_packages[@]}" >/dev/null &
  stage debian-node "$node_debian" "${node_packages[@]}" >/dev/null &
  kubernetes=$(kubernetes_stage)
  containerd=$(containerd_stage)
  etcd=$(etcd_stage)
  coredns=$(stage coredns "$coredns_version")
  crictl=$(crictl_stage)
  provisioner=$(stage go:local-path v0.0.30 github.com/rancher/local-path-provisioner)
  policies=$(stage go:network-policies v0.8.0 sigs.k8s.io/kube-network-policies/cmd)
  kind=$(stage go:kind v0.33.0 sigs.k8s.io/kind)
  nerdctl=$(stage go:nerdctl v2.4.2 github.com/containerd/nerdctl/v2/cmd/nerdctl)
  kwok=$(stage go:kwok "${LAB_KWOK_IMAGE##*:}" sigs.k8s.io/kwok/cmd/{kwok,kwokctl})
  metrics_server=$(stage go:metrics-server "${LAB_METRICS_SERVER_IMAGE##*:}" sigs.k8s.io/metrics-server/cmd/metrics-server)
  helm=$(stage helm 4.2.0)
  engines=$(stage debian:engines "${engine_packages[@]}")
  debian=$(stage debian-node "$node_debian" "${node_packages[@]}")

  busybox=$(stage image-busybox "$LAB_BUSYBOX_IMAGE" "$engines")
  haproxy=$(stage image-haproxy "$engines")
  registry=$(stage image-registry "$engines")
  nodejs=$(stage image-nodejs "$LAB_NODEJS_IMAGE" "$engines" "$(node --version)")
  kwok_image=$(stage image-kwok "$LAB_KWOK_IMAGE" "$engines" "$kwok")
  traefik=$(stage image-traefik "$LAB_TRAEFIK_IMAGE" "$engines")
  metrics_server=$(stage image-metrics-server "$LAB_METRICS_SERVER_IMAGE" "$metrics_server")

  control_plane=$(stage images-control-plane "$engines" "$kubernetes" "$etcd" "$coredns")
  network=$(stage images-network "$debian" "$kubernetes" "$policies")
  storage=$(stage images-storage "$engines" "$provisioner")
  preload=$(stage preload "$containerd" "$control_plane" "$network" "$storage" "$busybox" "$kwok_image")
  node=$(stage image-node "$LAB_NODE_IMAGE" "$debian" "$kubernetes" "$containerd" "$crictl" "$preload" "$kindnet_memory")

  store=$(stage store "$engines" "$node" "$busybox" "$haproxy" "$registry" "$nodejs" "$kwok_image")
  # A guest's disk is written for each call, so guests go without what builds need.
  if ! is_guest; then
    for_builds=$(stage build-images "$LAB_BASE_IMAGE" "$node" "$control_plane" "$network" "$storage")
    store=$(stage store-more "$engines" "$store" "$traefik" "$for_builds")
  else
    store=$(stage store-more "$engines" "$store" "$traefik")
  fi
  store=$(stage store-more "$engines" "$store" "$metrics_server")
  if [[ $LAB_UPGRADE == 1 ]]; then
    previous=$(previous_node_stage)
    store=$(stage store-more "$engines" "$store" "$previous")
  fi
  echo "$store"

  is_guest || stage server-tarball "$LAB_SERVER_TARBALL" "$kubernetes" "$control_plane" "$network"
  stage variant "$LAB_KUBERNETES" "$LAB_DOCKER" "$LAB_NODE_IMAGE" "$LAB_PREVIOUS_NODE_IMAGE"
  stage programs "$kubernetes/bin/kubectl" "$kind/bin/kind" "$nerdctl/bin/nerdctl" "$kwok"/bin/* "$helm/bin/helm"
  stage gateway-api "$gateway_api"
  [[ $LAB_DOCKER == 26 ]] || stage docker 28.5.2
  if [[ $LAB_HOST == windows ]]; then
    # shellcheck source=/dev/null
    source "$LAB_SOURCE/windows/plan.sh"
    windows_layers "$engines"
  elif [[ $LAB_EXTRAS == 1 ]]; then
    stage gateway-conformance "$gateway_api" "$coredns_version"
    browser=$(stage debian:chromium chromium libnss3-tools)
    stage chromium "$browser"
    conformance_layers "$etcd"
  fi
  echo "$engines"
}

# Prints the stage of the node image to upgrade from. All but Kubernetes and etcd comes from the stages of build_lab.
previous_node_stage() {
  local kubernetes etcd control_plane network preload
  kubernetes=$(stage kubernetes "$previous_version")
  etcd=$(stage go:etcd "$previous_etcd" go.etcd.io/etcd/server/v3)
  control_plane=$(stage images-control-plane "$engines" "$kubernetes" "$etcd" "$coredns")
  network=$(stage images-network "$debian" "$kubernetes" "$policies")
  preload=$(stage preload "$containerd" "$control_plane" "$network" "$storage" "$busybox")
  stage image-node "$LAB_PREVIOUS_NODE_IMAGE" "$debian" "$kubernetes" "$containerd" "$crictl" "$preload" "$kindnet_memory"
}

# conformance_layers ETCD: prints the layers that hold Kubernetes' own tests, and their images.
conformance_layers() {
  local suite debian busybox
  prepare_host_for_c
  stage debian:conformance "${conformance_packages[@]}" >/dev/null &
  suite=$(stage conformance-suite "$kubernetes_version")
  debian=$(stage debian:conformance "${conformance_packages[@]}")
  busybox=$(stage busybox)
  echo "$suite"
  stage conformance-images "$debian" "$suite" "$1" "$busybox"
}
