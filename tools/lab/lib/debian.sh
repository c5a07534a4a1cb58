# shellcheck shell=bash
# Fetches any release of Debian from the machine's own mirror.

# bootstrap_debian SUITE DIRECTORY MMDEBSTRAP_OPTION...
bootstrap_debian() {
  local suite=$1 directory=$2 mirror
  # shellcheck disable=SC2016 # $(REPO_URI) is apt's own placeholder
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  mmdebstrap --keyring=/usr/share/keyrings/debian-archive-keyring.gpg "${@:3}" \
    "$suite" "$directory" "${mirror:?apt knows no Debian mirror: add one to its sources and run apt-get update}"
}
