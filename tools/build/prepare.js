// Makes the root package installable. npm runs this when it packs the checkout, or installs it from a
// path or a git URL. It knows no pnpm workspace, so the apps and plugins are bundled to need nothing else.
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { checkout, run } from "./toolchain.js";

const { env } = process;
if (process.argv[2] !== "--pack") {
  // A developer's `pnpm install` builds nothing.
  if (env.npm_config_user_agent?.startsWith("pnpm/")) process.exit(0);
  // For a git URL, npm runs this twice: from an install inside its temporary clone, and again to pack it.
  if (env._PACOTE_NO_PREPARE_) process.exit(0);
}

// With --global, that inner install links the temporary clone into the prefix. npm would then unpack
// through the link, and delete the result together with the clone.
const modules = process.platform === "win32" ? "node_modules" : "lib/node_modules";
const installed = join(env.npm_config_global_prefix ?? "", modules, "kindred");
const isTemporaryClone = checkout.includes(join("_cacache", "tmp", "git-clone"));
const isLinked = existsSync(installed) && lstatSync(installed).isSymbolicLink();
if (isTemporaryClone && isLinked && realpathSync(installed) === realpathSync(checkout)) {
  unlinkSync(installed);
  mkdirSync(installed);
}

// pnpm cannot take over a tree that npm laid out.
if (!existsSync(join(checkout, "node_modules/.modules.yaml")))
  rmSync(join(checkout, "node_modules"), { recursive: true, force: true });
if (env.npm_config_registry) env.pnpm_config_registry = env.npm_config_registry;
delete env.npm_config_dry_run;
run("node tools/build/build.js bundle");
