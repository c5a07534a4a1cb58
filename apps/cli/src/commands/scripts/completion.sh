#!/bin/bash
# bash completion for kindred
__kindred_complete() {
  local typed=${COMP_LINE:0:COMP_POINT} words value
  read -ra words <<<"$typed"
  [[ $typed != *" " ]] || words+=("")
  COMPREPLY=()
  while IFS=$'\t' read -r value _; do
    case $value in
      :0) ;;
      :*) compopt +o default 2>/dev/null ;;
      *) COMPREPLY+=("$value") ;;
    esac
  done < <(kindred complete -- "${words[@]:1}" 2>/dev/null)
}
complete -o default -F __kindred_complete kindred
