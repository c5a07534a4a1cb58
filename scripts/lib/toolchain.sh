# shellcheck shell=bash
# Sourced from the checkout's root: checks Node.js and puts the pinned pnpm on PATH.

if ! node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a > 20 || (a === 20 && b >= 19) ? 0 : 1)' 2>/dev/null; then
  echo "Building kindred needs Node.js 20.19 or later. Install it from https://nodejs.org and try again." >&2
  exit 1
fi

pnpm_spec=$(node -p 'require("./package.json").packageManager')
pnpm_home=${XDG_CACHE_HOME:-$HOME/.cache}/kindred-$pnpm_spec
if [[ pnpm@$(pnpm --version 2>/dev/null) != "$pnpm_spec" ]]; then
  [[ -x $pnpm_home/bin/pnpm ]] || npm install --global --prefix "$pnpm_home" "$pnpm_spec" </dev/null >&2
  export PATH=$pnpm_home/bin:$PATH
fi
export TURBO_TELEMETRY_DISABLED=1 TURBO_NO_UPDATE_NOTIFIER=1
