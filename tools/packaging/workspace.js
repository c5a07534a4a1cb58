import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";

export const checkout = resolve(import.meta.dirname, "../..");

export function packagesIn(...folders) {
  return folders
    .flatMap((folder) => readdirSync(join(checkout, folder)).map((name) => join(checkout, folder, name)))
    .filter((directory) => existsSync(join(directory, "package.json")))
    .map((directory) => ({
      directory,
      ...JSON.parse(readFileSync(join(directory, "package.json"), "utf8")),
    }));
}

/** Packs a built package as a release would, and resolves with the tarball's path. */
export async function pack({ name, directory }, destination) {
  const tarball = join(destination, `${name.replace(/\W/g, "_")}.tgz`);
  await execa("pnpm", ["pack", "--out", tarball], { cwd: directory });
  return tarball;
}
