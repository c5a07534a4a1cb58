#!/bin/bash
# Without CAP_SYS_RESOURCE, tells containerd not to lower OOM scores, before it starts. A mounted file is the user's.
# Usage: restrict-oom-scores.sh CONFIG
root=${KINDRED_ROOT:-}
readonly CAP_SYS_RESOURCE=24

while read -r field mask; do
  [[ $field != CapEff: ]] || ((!(16#$mask >> CAP_SYS_RESOURCE & 1))) || exit 0
done <"$root/proc/1/status"
[[ $(findmnt --noheadings --output TARGET --target "$1") == / ]] || exit 0
sed --in-place --follow-symlinks 's/restrict_oom_score_adj = false/restrict_oom_score_adj = true/' "$1"
