#!/bin/sh
# Unpacks the node's own images of these names, in this order. A name that it lacks is passed over.
# Usage: unpack-images.sh flush|no-flush NAME...

mode=$1
shift
# A node that shares the image cache has them all unpacked.
[ ! -s /var/lib/kindred-node/seed ] || exit 0
images=$(ctr --namespace k8s.io images list) || exit
snapshotter=$(sed -n 's/^ *snapshotter *= *"\(.*\)".*/\1/p' /etc/containerd/config.toml | head -n 1)
for name; do
  for digest in $(echo "$images" | grep -E "^[^ ]*/$name(-amd64|-arm64)?:" | tr -s ' ' | cut -d ' ' -f 3 | sort -u); do
    ctr --namespace k8s.io snapshots --snapshotter "${snapshotter:-overlayfs}" unpack "$digest"
  done
done
status=$?

[ "$mode" = flush ] || exit $status
# Otherwise the first pod's start flushes it all, and etcd's writes wait for that.
sync --file-system /var
