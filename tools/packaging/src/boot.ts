// The single executable's main script. It is small, so that `version` is quick; all else is an asset.
import Module from "node:module";
import { basename, dirname, join } from "node:path";
import { getAsset } from "node:sea";
import { versionLine } from "../../../apps/cli/src/identity.ts";

/** Each plugin's asset and package.json, filled in by executable.js. */
declare const PLUGINS: readonly { readonly asset: string; readonly json: unknown }[];

const loaded = new Map<string, Promise<unknown>>();

/** Runs an asset once, and resolves with its exports. */
function load(asset: string): Promise<unknown> {
  const exports = loaded.get(asset) ?? compile(asset);
  loaded.set(asset, exports);
  return exports;
}

// Unlike this script and node:vm, a CommonJS module may import() a user's plugin, and draws no warning for it.
function compile(asset: string): Promise<unknown> {
  const file = join(process.execPath, asset);
  const module = new Module(file) as Module & { _compile(code: string, file: string): void };
  module._compile(getAsset(asset, "utf8"), file);
  return module.exports as Promise<unknown>;
}

const startedAs = basename(process.argv0).replace(/\.exe$/i, "");
const launcher = join(dirname(process.execPath), startedAs);
process.argv[1] = launcher;

if (startedAs !== "kindred-ccm" && process.argv.length === 3 && process.argv[2] === "version") {
  console.log(versionLine(launcher));
} else {
  const embedded = PLUGINS.map(({ asset, json }) => ({ json, load: () => load(asset) }));
  Object.assign(globalThis, { [Symbol.for("kindred.embeddedPlugins.v1")]: embedded });
  void load(startedAs === "kindred-ccm" ? "kindred-ccm.cjs" : "kindred.cjs");
}
