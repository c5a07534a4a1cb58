import { rmSync } from "node:fs";
import { build } from "esbuild";
import { EMBEDDED } from "./embedded.js";

/** CommonJS dependencies call require(), which an ES module lacks. */
const REQUIRE =
  'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);';

/**
 * Bundles an app or a plugin from source, so that it starts quickly and needs no dependencies.
 * @param {string} outdir Is emptied first.
 * @param {import("esbuild").BuildOptions} options
 */
export async function bundle(outdir, options) {
  rmSync(outdir, { recursive: true, force: true });
  await build({
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    conditions: ["@kindred/source"],
    loader: Object.fromEntries(EMBEDDED.map((ending) => [ending, "text"])),
    minifyWhitespace: true,
    minifySyntax: true,
    banner: { js: REQUIRE },
    logLevel: "warning",
    ...options,
  });
}
