// Turns a folder of executables and tarballs into the files of a release.
// Usage: node release-files.js DIRECTORY URL      URL/vVERSION/ is where they will be served.
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { gzipSync } from "node:zlib";

const [directory, url] = process.argv.slice(2);
const checkout = join(import.meta.dirname, "../..");
const { version } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
const inRelease = (name) => join(directory, name);

for (const name of readdirSync(directory).filter((name) => /^kindred-(linux|darwin)-\w+$/.test(name))) {
  writeFileSync(inRelease(`${name}.gz`), gzipSync(readFileSync(inRelease(name))));
  rmSync(inRelease(name));
}

let script = readFileSync(join(checkout, "install.sh"), "utf8");
for (const [name, value] of Object.entries({ mirror: url, version })) {
  if (!script.includes(`\n${name}=''\n`)) throw new Error(`install.sh has no place for the ${name}`);
  script = script.replace(`\n${name}=''\n`, () => `\n${name}='${value.replaceAll("'", "'\\''")}'\n`);
}
writeFileSync(inRelease("install.sh"), script, { mode: 0o755 });
copyFileSync(join(checkout, "config.schema.json"), inRelease("config.schema.json"));

const sha256 = (name) =>
  createHash("sha256")
    .update(readFileSync(inRelease(name)))
    .digest("hex");
const names = readdirSync(directory).filter((name) => name !== "SHA256SUMS");
writeFileSync(inRelease("SHA256SUMS"), names.map((name) => `${sha256(name)}  ${name}\n`).join(""));
