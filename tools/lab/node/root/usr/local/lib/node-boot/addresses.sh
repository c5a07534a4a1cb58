# shellcheck shell=bash
# Repairs what kindest/node repairs when a node restarts with a new address, and no more:
# etcd's certificates and member URLs, and the addresses of peers, stay as they were.

follow_address_change() {
  local family old new changed=
  for family in 4 6; do
    new=$(resolve "ahostsv$family" "$HOSTNAME")
    old=$(cat "/kind/old-ipv$family" 2>/dev/null || true)
    log INFO "detected IPv$family address: $new"
    if [[ $old && ! $new ]]; then
      [[ $family == 6 ]] || fail "the node had the IPv4 address $old and now has none"
    elif [[ $old && $old != "$new" ]]; then
      log INFO "detected old IPv$family address: $old"
      replace_address "$old" "$new"
      changed=yes
    fi
    [[ -z $new ]] || echo -n "$new" >"/kind/old-ipv$family"
  done
  if [[ $changed && -f /etc/kubernetes/pki/apiserver.crt ]]; then
    rm /etc/kubernetes/pki/apiserver.{crt,key}
    kubeadm init phase certs apiserver --config /kind/kubeadm.conf
  fi
}

replace_address() {
  local old=$1 new=$2 file
  for file in \
    /etc/kubernetes/manifests/{etcd,kube-apiserver,kube-controller-manager,kube-scheduler}.yaml \
    /etc/kubernetes/{controller-manager,scheduler,kubelet}.conf \
    /kind/kubeadm.conf /var/lib/kubelet/kubeadm-flags.env; do
    [[ ! -f $file ]] || sed -i "s/\b${old//./\\.}\b/$new/g" "$file"
  done
}
