// Puts the built bundles into a copy of the Node.js that runs this. Usage: node executable.js DIRECTORY
import console from "node:console";
import { chmod, copyFile, mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { basename, join, resolve } from "node:path";
import process from "node:process";
import { build } from "esbuild";
import { execa } from "execa";
import { checkout, manifestOf } from "./workspace.js";

const FUSE = "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2";
const COMMON = { bundle: true, platform: "node", target: "node20", logLevel: "error" };

/** An `import` statement cannot stand inside a function, so Node.js's own modules are required instead. */
const requireBuiltins = {
  name: "require-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path, namespace }) => {
      if (!isBuiltin(path)) return undefined;
      return namespace === "builtin" ? { path, external: true } : { path, namespace: "builtin" };
    });
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
};

/** Joins a bundle's chunks into one CommonJS file, which exports a promise, since the apps await at top level. */
async function joinChunks(entry, outfile) {
  await build({
    ...COMMON,
    stdin: { contents: `__entry = await import(${JSON.stringify(entry)});`, resolveDir: checkout },
    outfile,
    format: "esm",
    minifyWhitespace: true,
    ignoreAnnotations: true,
    plugins: [requireBuiltins],
    define: { "import.meta.url": "__url" },
    banner: { js: '"use strict";module.exports=(async(module,exports,__url,__entry)=>{' },
    footer: {
      js: 'return __entry})(void 0,void 0,require("node:url").pathToFileURL(__filename).href);',
    },
  });
}

async function writeBlob(work) {
  const plugins = manifestOf(checkout).kindred.bundled.map((folder) => {
    const { name, version, kindred } = manifestOf(join(checkout, folder));
    const entry = join(checkout, folder, (kindred.provider ?? kindred.addon).entry);
    return { asset: `plugin-${basename(folder)}.cjs`, entry, json: { name, version, kindred } };
  });
  const parts = [
    { asset: "kindred.cjs", entry: join(checkout, "apps/cli/dist/main.js") },
    { asset: "kindred-ccm.cjs", entry: join(checkout, "apps/ccm/dist/main.js") },
    ...plugins,
  ];
  await Promise.all(parts.map(({ asset, entry }) => joinChunks(entry, join(work, asset))));
  await build({
    ...COMMON,
    entryPoints: [join(import.meta.dirname, "src/boot.ts")],
    outfile: join(work, "boot.cjs"),
    format: "cjs",
    define: { PLUGINS: JSON.stringify(plugins.map(({ asset, json }) => ({ asset, json }))) },
  });

  const assets = Object.fromEntries(parts.map(({ asset }) => [asset, asset]));
  const config = { main: "boot.cjs", output: "sea.blob", assets, disableExperimentalSEAWarning: true };
  await writeFile(join(work, "sea.json"), JSON.stringify(config));
  await execa(process.execPath, ["--experimental-sea-config", "sea.json"], { cwd: work });
  return join(work, "sea.blob");
}

async function writeExecutable(file, blob) {
  const onMac = process.platform === "darwin";
  await copyFile(process.execPath, file);
  await chmod(file, 0o755);
  if (onMac) await execa("codesign", ["--remove-signature", file]);
  const flags = ["--sentinel-fuse", FUSE, "--macho-segment-name", "NODE_SEA"];
  await execa("postject", [file, "NODE_SEA_BLOB", blob, ...flags], {
    preferLocal: true,
    localDir: import.meta.dirname,
  });
  // Apple silicon runs no unsigned program, but takes a signature that names nobody.
  if (onMac) await execa("codesign", ["--sign", "-", file]);
}

const sharedLibraries = Object.entries(process.config.variables).filter(
  ([name, value]) => name.startsWith("node_shared") && String(value) === "true",
);
if (sharedLibraries.length > 0) {
  console.error(`ERROR: ${process.execPath} needs shared libraries that other machines lack`);
  console.error("Put a Node.js from https://nodejs.org first on PATH, and try again.");
  process.exit(1);
}

const directory = resolve(process.argv[2]);
const name = process.platform === "win32" ? "kindred.exe" : "kindred";
await mkdir(directory, { recursive: true });
const work = await mkdtemp(join(directory, ".kindred-"));
try {
  await writeExecutable(join(work, name), await writeBlob(work));
  await rename(join(work, name), join(directory, name));
  console.log(join(directory, name));
} finally {
  await rm(work, { recursive: true, force: true });
}
