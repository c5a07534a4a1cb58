# shellcheck shell=bash
# Compiling Kubernetes from its Go modules, without a checkout.

export CGO_ENABLED=0 GOWORK=off

# require_kubernetes VERSION: makes the working directory a module that can import that version.
require_kubernetes() {
  local version=$1 manifest library
  manifest=$(go list -m -f '{{.GoMod}}' "k8s.io/kubernetes@v$version")
  go mod init lab
  # Kubernetes takes its libraries from its own tree. Each is also published, as v0.MINOR.PATCH.
  for library in $(go mod edit -json "$manifest" | jq --raw-output '.Replace[].Old.Path'); do
    go mod edit -replace "$library=$library@v0.${version#*.}"
  done
  go mod edit -require "k8s.io/kubernetes@v$version"
}

# linker_flags VERSION: prints the flags that strip a program and make it report that version.
linker_flags() {
  local version=$1 major minor package flags=(-s -w)
  IFS=. read -r major minor _ <<<"$version"
  for package in k8s.io/{component-base,client-go/pkg}/version; do
    flags+=("-X $package."{"gitVersion=v$version","gitMajor=$major","gitMinor=$minor"})
  done
  echo "${flags[*]}"
}
