// A package's "bundle" script. Usage: node bundle.js OUTDIR [NAME=]ENTRY...
import { parse } from "node:path";
import process from "node:process";
import { bundle } from "./bundler.js";

const [outdir, ...entries] = process.argv.slice(2);
if (!outdir) throw new Error("Usage: node bundle.js OUTDIR [NAME=]ENTRY...");

const entryPoints = entries.map((entry) => {
  const [, name, file = entry] = /^([\w-]+)=(.+)$/.exec(entry) ?? [];
  return { in: file, out: name ?? parse(file).name };
});
await bundle(outdir, { entryPoints });
