#!/bin/bash
# Asks kubelets for logs and an exec of no pod, as this control plane's API server. Before a kubelet serves either, it
# asks the API whether the caller is allowed. One that is cut off cannot, but it remembers an answer for five minutes.
# Usage: ask-kubelets.sh URL...
client=/etc/kubernetes/pki/apiserver-kubelet-client
curl=(curl --silent --insecure --noproxy '*' --max-time 3 --globoff --cert "$client.crt" --key "$client.key")

for url; do
  "${curl[@]}" "$url/containerLogs/-/-/-" &
  "${curl[@]}" --request POST "$url/exec/-/-/-" &
done >/dev/null
wait
