#!/bin/bash
# Prints a line for each certificate that a node needs and its cluster's CAs have signed: its file, and its PEM in base64.
for file in /etc/kubernetes/pki/{apiserver,apiserver-{kubelet,etcd}-client,front-proxy-client}.crt \
  /etc/kubernetes/pki/etcd/{server,peer,healthcheck-client}.crt /var/lib/kubelet/pki/kubelet-client-current.pem; do
  # The kubelet's file holds its key too.
  [[ ! -f $file ]] || echo "$file $(sed -n '/BEGIN CERTIFICATE/,/END CERTIFICATE/p' "$file" | base64 --wrap=0)"
done
for file in /etc/kubernetes/{admin,super-admin,controller-manager,scheduler}.conf; do
  [[ ! -f $file ]] || echo "$file $(sed -n 's/^ *client-certificate-data: *//p' "$file")"
done
