#!/bin/sh
# Makes a self-signed serving certificate and its key, wherever neither exists.
# Usage: sign-certificates.sh [PATH_WITHOUT_EXTENSION COMMON_NAME OTHER_NAMES]...

umask 077
while [ $# -gt 0 ]; do
  mkdir -p "${1%/*}" || exit
  if [ ! -e "$1.crt" ] && [ ! -e "$1.key" ]; then
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj "/CN=$2" \
      -addext "subjectAltName=$3" -addext extendedKeyUsage=serverAuth -keyout "$1.key" -out "$1.crt" || exit
  fi
  shift 3
done
