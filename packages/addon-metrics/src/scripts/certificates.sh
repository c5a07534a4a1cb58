#!/bin/bash
# Makes the certificates that metrics-server checks and shows. The authority is the key beside this file.
#   certificates.sh sign-kubelet    gives the kubelet a certificate for the node's present name and addresses
#   certificates.sh adopt-kubelet   has the kubelet run sign-kubelet at each start, and restarts one that did not
#   certificates.sh authority       prints the authority's certificate
#   certificates.sh server NAME     prints a new key, and a self-signed certificate for that host name
set -euo pipefail
umask 077

authority_key=${KINDRED_ROOT-}/etc/kindred/metrics/authority.v1.key
kubelet=${KINDRED_ROOT-}/var/lib/kubelet
# As long as the cluster's own CA lasts. Since they are made later, they outlast it.
days=3650
new_key=(-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes)

# openssl reports its progress as errors.
quietly() {
  local said
  said=$("$@" 2>&1) || { echo "$said" >&2 && return 1; }
}

# Every certificate with this key and subject vouches for the same kubelets, so only the key is kept.
authority() {
  openssl req -x509 -key "$authority_key" -subj /CN=kindred-kubelets -days "$days"
}

# Prints those that the node's name resolves to, and those that the kubelet is told to report.
addresses() {
  getent ahosts "$HOSTNAME" | cut -d ' ' -f 1 || true
  grep -shoP -- '--node-ip=\K[0-9a-fA-F.:,]+' "$kubelet/kubeadm-flags.env" | tr , '\n' || true
}

# The kubelet uses these two files unless its settings name others.
sign_kubelet() {
  local names=DNS:$HOSTNAME address
  for address in $(addresses | sort -u); do names+=,IP:$address; done
  printf '%s\n' "subjectAltName=$names" extendedKeyUsage=serverAuth >"$work/extensions"
  authority >"$work/authority.crt"
  quietly openssl req -new "${new_key[@]}" -subj /CN=kubelet -keyout "$work/kubelet.key" -out "$work/request"
  quietly openssl x509 -req -in "$work/request" -CA "$work/authority.crt" -CAkey "$authority_key" \
    -CAcreateserial -CAserial "$work/serial" -days "$days" -extfile "$work/extensions" -out "$work/kubelet.crt"
  mkdir -p "$kubelet/pki"
  mv "$work"/kubelet.{key,crt} "$kubelet/pki"
}

adopt_kubelet() {
  authority >"$work/authority.crt"
  [[ $(systemctl show --property=DropInPaths kubelet) == *kindred-metrics* ]] || systemctl daemon-reload
  openssl verify -no_check_time -CAfile "$work/authority.crt" "$kubelet/pki/kubelet.crt" &>/dev/null ||
    systemctl try-restart kubelet
}

server() {
  quietly openssl req -x509 "${new_key[@]}" -subj /CN=metrics-server -days "$days" -addext "subjectAltName=DNS:$1" \
    -addext extendedKeyUsage=serverAuth -keyout "$work/server.key" -out "$work/server.crt"
  cat "$work"/server.{key,crt}
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"${1//-/_}" "${@:2}"
