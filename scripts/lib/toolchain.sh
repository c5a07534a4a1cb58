# shellcheck shell=bash
# Sourced from the checkout's root: checks Node.js and puts the pinned pnpm on PATH.

if ! command -v node >/dev/null; then
  echo "Building kindred needs Node.js 20.19 or later. Install it from https://nodejs.org and try again." >&2
  exit 1
fi
path_with_pnpm=$(node -e 'import("./tools/build/toolchain.js").then(({ useToolchain }) => {
  useToolchain();
  console.log(process.env.PATH);
})') || exit
export PATH=$path_with_pnpm TURBO_TELEMETRY_DISABLED=1 TURBO_NO_UPDATE_NOTIFIER=1
