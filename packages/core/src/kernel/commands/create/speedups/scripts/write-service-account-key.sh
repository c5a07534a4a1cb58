#!/bin/sh
# Writes the key that signs service accounts' tokens, unless the user has mounted one of their own.
# Usage: write-service-account-key.sh DIRECTORY PUBLIC_KEY <PRIVATE_KEY

mkdir -p "$1" && cd "$1" || exit
umask 077
[ -e sa.key ] || { cat >sa.key && printf %s "$2" >sa.pub; }
