# shellcheck shell=bash
# Downloads files of Debian trixie into the working directory, and leaves the machine's own apt as it is.

# download_from_trixie deb|deb-src PACKAGE...
download_from_trixie() {
  local type=$1 mirror
  local apt=(apt-get -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/lists"
    -o "Dir::Cache=$PWD" -o Dir::State::Status=/dev/null -o Acquire::Languages=none)
  shift
  # shellcheck disable=SC2016 # $(REPO_URI) is apt's own placeholder
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >sources.list
  mkdir -p lists/partial
  "${apt[@]}" update
  case $type in
    deb) "${apt[@]}" download "$@" ;;
    deb-src) "${apt[@]}" source --download-only "$@" ;;
  esac
}
