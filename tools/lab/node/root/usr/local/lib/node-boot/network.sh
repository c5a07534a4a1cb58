# shellcheck shell=bash
# Fits iptables and name resolution to what the engine has set up.

count_rules() {
  { "iptables-$1-save" && "ip6tables-$1-save"; } 2>/dev/null | grep -c '^-' || true
}

select_iptables() {
  local mode=legacy
  (($(count_rules nft) <= $(count_rules legacy))) || mode=nft
  log INFO "setting iptables to detected mode: $mode"
  update-alternatives --quiet --set iptables "/usr/sbin/iptables-$mode"
  update-alternatives --quiet --set ip6tables "/usr/sbin/ip6tables-$mode"
}

# The engine mounts this file, so it can be rewritten but not replaced.
edit_resolv_conf() {
  local edited
  edited=$(sed "$@" /etc/resolv.conf)
  echo "$edited" >/etc/resolv.conf
}

# Docker's resolver is on the node's loopback, which pods cannot reach. It is given an address that they can.
make_resolver_reachable() {
  local resolver='127\.0\.0\.11' rules address
  rules=$(iptables-save -t nat)
  [[ $rules == *DOCKER_OUTPUT* ]] || return 0
  address=$(resolve ahostsv4 host.docker.internal)
  [[ $address && $address != 127.* ]] || address=$(ip -4 -json route show default | jq -r '.[0].gateway // empty')
  [[ $address ]] || return 0
  sed -e "s|-d $resolver/|-d $address/|" \
    -e "s|--to-source :53|--to-source $address:53|" \
    -e '/^-A OUTPUT .*DOCKER_OUTPUT/ { p; s/^-A OUTPUT/-A PREROUTING/ }' <<<"$rules" | iptables-restore
  edit_resolv_conf "s/$resolver/$address/"
}

apply_dns_search() {
  [[ -v KIND_DNS_SEARCH ]] || return 0
  edit_resolv_conf '/^search/d'
  [[ -z $KIND_DNS_SEARCH ]] || echo "search $KIND_DNS_SEARCH" >>/etc/resolv.conf
}

# resolve DATABASE NAME: prints the first address, or nothing.
resolve() {
  timeout 5 getent "$1" "$2" | awk '$1 !~ /^::ffff:/ { print $1; exit }' || true
}
