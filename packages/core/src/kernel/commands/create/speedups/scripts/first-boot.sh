#!/bin/bash
# The first control plane's first boot. `begin` runs beside systemd's own start: it has kubeadm write the keys, manifests
# and kubelet's config, and keeps the kubelet waiting. `end` lets the kubelet go, and prints "begun" if that work was done.
# Usage: first-boot.sh INPUT_DIRECTORY begin KUBEADM_CONFIG         first-boot.sh INPUT_DIRECTORY end
set -euo pipefail
input=$1 root=${KINDRED_ROOT:-}
waiting=$root/run/kindred-kubelet-waits

# A key that the user has mounted stays.
place_service_account_key() {
  local directory
  directory=$(<"$input/certificates-directory")
  mkdir -p "$directory"
  [[ -e $directory/sa.key ]] || install --mode=600 "$input/sa.pub" "$input/sa.key" "$directory"
}

run_kubeadm() {
  local kubeadm variable
  # kubeadm passes the proxy variables on to the control plane, and a service has only some of the container's.
  while IFS= read -rd '' variable; do
    if [[ ${variable,,} =~ ^[a-z_][a-z0-9_]*_proxy= ]]; then export "${variable?}"; fi
  done <"$root/proc/1/environ"
  kubeadm=$(command -v kubeadm)
  # Finding no systemctl, kubeadm leaves the kubelet's service alone. It ends too soon to need its garbage collected.
  GOGC=off PATH=/none "$kubeadm" init --skip-token-print "$(<"$input/skip-flag")" "--config=$1"
}

case $2 in
  begin)
    touch "$waiting"
    place_service_account_key
    run_kubeadm "$3"
    touch "$input/begun"
    ;;
  end)
    place_service_account_key
    if [[ -e $input/begun ]]; then begun=yes; fi
    rm -rf "$input" "$waiting"
    if [[ ${begun:-} ]]; then systemctl start --no-block kubelet && echo begun; fi
    ;;
esac
