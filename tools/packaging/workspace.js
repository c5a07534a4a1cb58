import { existsSync, readdirSync, readFileSync } from "node:fs";
import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";

export const checkout = resolve(import.meta.dirname, "../..");

export function manifestOf(directory) {
  return JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
}

export function packagesIn(...folders) {
  return folders
    .flatMap((folder) => readdirSync(join(checkout, folder)).map((name) => join(checkout, folder, name)))
    .filter((directory) => existsSync(join(directory, "package.json")))
    .map((directory) => ({ directory, ...manifestOf(directory) }));
}

export function publishedPackages() {
  return packagesIn("packages", "apps").filter((found) => !found.private);
}

/** Packs a built package as a release would, and resolves with the tarball's path. */
export async function pack({ name, version, directory }, destination) {
  const tarball = join(destination, `${name.replace("@", "").replace("/", "-")}-${version}.tgz`);
  await execa("pnpm", ["pack", "--out", tarball], { cwd: directory });
  return tarball;
}

/** Packs the built root package without its scripts, which build a clone and are of no use in a tarball. */
export async function packRoot(destination) {
  const manifest = manifestOf(checkout);
  const staging = await mkdtemp(join(tmpdir(), "kindred-pack-"));
  try {
    for (const path of [...manifest.files, "README.md"])
      await cp(join(checkout, path), join(staging, path), { recursive: true });
    const shipped = {
      ...manifest,
      scripts: undefined,
      devDependencies: undefined,
      packageManager: undefined,
    };
    await writeFile(join(staging, "package.json"), `${JSON.stringify(shipped, undefined, 2)}\n`);
    await execa("npm", ["pack", "--pack-destination", destination], { cwd: staging });
    return join(destination, `${manifest.name}-${manifest.version}.tgz`);
  } finally {
    await rm(staging, { recursive: true });
  }
}
