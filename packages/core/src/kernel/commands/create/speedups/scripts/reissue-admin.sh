#!/bin/sh
# Has kubeadm issue admin.conf again from another config, and replaces the old one only when that has worked.
# Usage: reissue-admin.sh CERTIFICATES_DIRECTORY ADMIN_CONF <KUBEADM_CONFIG
set -e

# Without the CA's key, the user has brought an external CA, and an admin.conf of their own.
[ -e "$1/ca.key" ] || exit 0
work=$(mktemp -d "$2.XXXXXX")
trap 'rm -rf "$work"' EXIT
cat >"$work/config"
kubeadm init phase kubeconfig admin --config="$work/config" --kubeconfig-dir="$work"
mv "$work/admin.conf" "$2"
