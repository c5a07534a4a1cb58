// Bundles the program and its addon into dist, and what only the container image needs into dist/image.
import { readFileSync, writeFileSync } from "node:fs";
import { bundle } from "../../../tools/build/bundler.js";

await bundle("dist", { entryPoints: { main: "src/main.ts", addon: "src/addon/index.ts" } });

const bundled = [];
for (const engine of ["docker", "podman"]) {
  const [source, target] = [`node_modules/@kindred/provider-${engine}`, `plugins/${engine}`];
  await bundle(`dist/image/${target}/bundle`, { entryPoints: { plugin: `${source}/src/index.ts` } });
  // Only what discovery reads: the other fields name files that are not here.
  const { name, version, type, kindred } = JSON.parse(readFileSync(`${source}/package.json`, "utf8"));
  writeFileSync(`dist/image/${target}/package.json`, JSON.stringify({ name, version, type, kindred }));
  bundled.push(target);
}
writeFileSync("dist/image/package.json", JSON.stringify({ type: "module", kindred: { bundled } }));
