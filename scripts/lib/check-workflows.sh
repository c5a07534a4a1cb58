# shellcheck shell=bash
# Sourced from the checkout's root.

# Checks .github/workflows with actionlint, and the scripts in them with shellcheck. Installs both from conda-forge.
check_workflows() {
  local tools=${XDG_CACHE_HOME:-$HOME/.cache}/kindred-actionlint
  if [[ ! -x $tools/bin/actionlint || ! -x $tools/bin/shellcheck ]]; then
    micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge \
      actionlint shellcheck </dev/null || return
  fi
  "$tools/bin/actionlint" -shellcheck "$tools/bin/shellcheck" .github/workflows/*.yaml && "$tools/bin/shellcheck" install.sh
}
