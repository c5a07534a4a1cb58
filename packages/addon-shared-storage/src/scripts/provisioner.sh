#!/bin/bash
# Makes, enlarges and removes PersistentVolumes, each of which is a folder in ROOT.
#   provisioner.sh NAME ROOT reconcile   does what the claims and volumes call for now
#   provisioner.sh NAME ROOT serve       does that after each change to one, until the API server ends a watch
set -uo pipefail
provisioner=$1 root=$2
export KUBECONFIG=/etc/kubernetes/admin.conf

kube() { kubectl --cache-dir=/run/kindred-shared-storage --request-timeout=20s "$@"; }

# Reads a list of claims, volumes and classes, and prints a line for each action, with tabs between its words.
plan() {
  jq --raw-output --arg provisioner "$provisioner" --arg root "$root" '
    def byName($kind): [.items[] | select(.kind == $kind) | { key: .metadata.name, value: . }] | from_entries;
    def isOurs: .metadata.annotations["pv.kubernetes.io/provisioned-by"] == $provisioner;
    def bytes: (. // "0") | capture("^(?<number>[0-9.]+([eE][-+]?[0-9]+)?)(?<prefix>[mkKMGTPE]?)(?<binary>i?)$")
      | (.number | tonumber) * pow(if .binary == "i" then 1024 else 1000 end;
        { m: -1, "": 0, k: 1, K: 1, M: 2, G: 3, T: 4, P: 5, E: 6 }[.prefix]);
    def reference: { apiVersion, kind } + (.metadata | { namespace, name, uid });

    def unsupported:
      if .spec.volumeMode == "Block" then "volumeMode Block"
      elif .spec.dataSource or .spec.dataSourceRef then "a dataSource"
      elif .spec.selector then "a selector"
      else null end;
    def refusal: {
      apiVersion: "v1", kind: "Event", type: "Warning", reason: "ProvisioningFailed",
      metadata: { namespace: .metadata.namespace, name: "pvc-\(.metadata.uid).refused" },
      involvedObject: reference, source: { component: $provisioner }, lastTimestamp: (now | todate),
      message: "Shared storage does not support \(unsupported)"
    };
    def volume($name; $class): {
      apiVersion: "v1", kind: "PersistentVolume",
      metadata: { name: $name, annotations: { "pv.kubernetes.io/provisioned-by": $provisioner } },
      spec: {
        accessModes: .spec.accessModes, capacity: { storage: .spec.resources.requests.storage }, claimRef: reference,
        storageClassName: $class.metadata.name, persistentVolumeReclaimPolicy: $class.reclaimPolicy,
        hostPath: { path: "\($root)/\($name)", type: "Directory" }
      }
    };

    byName("StorageClass") as $classes | byName("PersistentVolume") as $volumes
    | [.items[] | select(.kind == "PersistentVolumeClaim" and (.metadata.deletionTimestamp | not))] as $claims

    # Kubernetes sets this annotation once it has found no volume that would do.
    | ($claims[] | select(.metadata.annotations["volume.kubernetes.io/storage-provisioner"] == $provisioner)
      | "pvc-\(.metadata.uid)" as $name | $classes[.spec.storageClassName // ""] as $class
      | select((.spec.volumeName // "") == "" and $volumes[$name] == null and $class != null)
      | if unsupported then ["refuse", (refusal | tojson)] else ["provision", $name, (volume($name; $class) | tojson)] end),

    ($claims[] | select(.status.phase == "Bound") | .spec.resources.requests.storage as $size
      | $volumes[.spec.volumeName] as $volume | select($volume | isOurs)
      | if ($size | bytes) > ($volume.spec.capacity.storage | bytes) then ["enlarge_volume", .spec.volumeName, $size]
        elif ($size | bytes) > (.status.capacity.storage | bytes) then
          ["enlarge_claim", .metadata.namespace, .metadata.name, $volume.spec.capacity.storage]
        else empty end),

    ($volumes[] | select(isOurs and .status.phase == "Released" and .spec.persistentVolumeReclaimPolicy == "Delete")
      | select(.spec.hostPath.path == "\($root)/\(.metadata.name)") | ["remove", .metadata.name])

    | join("\t")'
}

# provision NAME VOLUME. Any user may write the folder, since the kubelet does not apply fsGroup to a hostPath.
provision() {
  mkdir -p "$root/$1" && chmod 0777 "$root/$1" && kube create --raw /api/v1/persistentvolumes --filename=- <<<"$2" >/dev/null
}

# refuse EVENT. It fails while the claim has that Event from an earlier round.
refuse() { kube create --validate=false --filename=- <<<"$1" &>/dev/null || true; }

# A size is only a number, since nothing limits a folder. The volume's change brings the round for its claim.
enlarge_volume() { kube patch pv "$1" --type=merge --patch "{\"spec\":{\"capacity\":{\"storage\":\"$2\"}}}"; }
enlarge_claim() {
  kube patch pvc --namespace "$1" "$2" --subresource=status --type=merge --patch "{\"status\":{\"capacity\":{\"storage\":\"$3\"}}}"
}

remove() { rm -rf --one-file-system -- "${root:?}/${1:?}" && kube delete pv "$1" --wait=false --ignore-not-found; }

# The lock keeps out other control planes, and a rewind. One action's failure does not hold up the others.
reconcile() (
  exec 9<"$root"
  flock 9 || exit
  actions=$(kube get pvc,pv,storageclass --all-namespaces --output=json | plan) || exit
  status=0
  while IFS=$'\t' read -r -a action; do
    ((${#action[@]} == 0)) || "${action[@]}" </dev/null || status=1
  done <<<"$actions"
  exit "$status"
)

# Prints a line for each object there is, then one for each change, and at last ENDED.
changes() {
  kubectl get --raw "/api/v1/$1?watch=true" | jq --unbuffered --raw-output .type
  echo ENDED
}

# It ends after a failed round too. systemd then starts it again, which tries everything anew.
serve() {
  local change
  until [[ -s $KUBECONFIG ]]; do sleep 1; done
  while read -r change && [[ $change != ENDED ]]; do
    # Changes that have piled up need only one round.
    read -r -t 0 || reconcile </dev/null || return
  done < <(changes persistentvolumeclaims & changes persistentvolumes)
}

"$3"
