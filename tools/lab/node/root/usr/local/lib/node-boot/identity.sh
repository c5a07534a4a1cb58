# shellcheck shell=bash
# Makes nodes on one host look like different machines.

renew_identity() {
  local file
  rm -f /etc/machine-id
  tr -d - </proc/sys/kernel/random/uuid >/etc/machine-id
  echo kind >/kind/product_name
  [[ -s /kind/product_uuid ]] || cat /proc/sys/kernel/random/uuid >/kind/product_uuid
  for file in product_name product_uuid; do
    if [[ -f /sys/class/dmi/id/$file ]]; then
      mount --bind -o ro "/kind/$file" "/sys/class/dmi/id/$file"
    fi
  done
}
