#!/bin/bash
# The layer of the sandbox's root filesystem that holds the Gateway API's conformance suite, and archives of
# the images that it runs. Its echo server also speaks WebSocket and gRPC.
# Usage: gateway-conformance.sh OUT VERSION COREDNS_VERSION
# input: lib/image.sh
# input: coredns
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 version=$2 coredns_version=$3

export CGO_ENABLED=0 GOWORK=off
suite=sigs.k8s.io/gateway-api/conformance
flags=(-trimpath -gcflags=all=-dwarf=false '-ldflags=-s -w')
go mod init lab
go get -t "sigs.k8s.io/gateway-api@$version" "$suite@$version" "$suite/echo-basic@$version"
go test -c -vet=off "${flags[@]}" -o "$out/root/usr/local/bin/gateway-conformance" "$suite"

# The name under which the suite asks for an image.
name_of() {
  grep -m 1 -oP "image: \K\S+/$1:\S+" "$(go list -m -f '{{.Dir}}' "$suite")/base/manifests.yaml"
}

images=$out/root/usr/local/share/lab/images
mkdir -p "$images"
new_root echo
go build "${flags[@]}" -o echo/echo-basic "$suite/echo-basic"
write_image "$images" "$(name_of echo-basic)" '{User: "65532", Entrypoint: ["/echo-basic"]}' echo
mv "$images"/*echo-basic*.tar "$images/echo.tar"

# The suite's CoreDNS needs one plugin more than the nodes' does.
new_root dns
mkdir coredns
cp "$LAB_SOURCE/coredns/main.go" coredns/
printf 'package main\n\nimport _ "github.com/coredns/coredns/plugin/whoami"\n' >coredns/whoami.go
go -C coredns mod init lab
go -C coredns get "github.com/coredns/coredns@$coredns_version"
go -C coredns build -mod=mod "${flags[@]}" -o ../dns/coredns .
write_image "$images" "$(name_of coredns)" '{Entrypoint: ["/coredns"]}' dns
mv "$images"/*coredns*.tar "$images/coredns.tar"
