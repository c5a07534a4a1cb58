#!/bin/bash
# The layer of the sandbox's root filesystem that holds a server tarball, laid out as Kubernetes releases it.
# Usage: server-tarball.sh OUT PATH KUBERNETES CONTROL_PLANE NETWORK
# input: lib/rename.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/rename.sh"
out=$1 path=$2 kubernetes=$3 control_plane=$4 network=$5

bin=kubernetes/server/bin
version=$("$kubernetes/bin/kubeadm" version --output short)
install -D -t "$bin" "$kubernetes"/bin/kube{adm,let,ctl}
for component in kube-{apiserver,controller-manager,scheduler,proxy}; do
  rename_image "$(find "$control_plane" "$network" -name "*_${component}_*.tar")" 's/:/-amd64:/' "$bin/$component.tar"
  echo "$version" >"$bin/$component.docker_tag"
done
minor=${version#*.}
((${minor%%.*} < 31)) || echo "$version" >kubernetes/version
mkdir -p "$out/root${path%/*}"
tar -c --sort=name kubernetes | gzip -1 >"$out/root$path"
