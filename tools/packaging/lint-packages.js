// Runs publint on each package's tarball, and attw on those that can be imported.
import console from "node:console";
import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { execa } from "execa";
import { pack, publishedPackages } from "./workspace.js";

const run = execa({ preferLocal: true, localDir: import.meta.dirname, all: true, stdin: "ignore" });
const tarballs = await mkdtemp(join(tmpdir(), "kindred-packages-"));
const queue = publishedPackages();

async function work() {
  for (let found; (found = queue.shift());) {
    try {
      const tarball = await pack(found, tarballs);
      await run`publint run --strict ${tarball}`;
      if (found.exports) await run`attw --profile esm-only --no-definitely-typed ${tarball}`;
      console.log(
        `${found.name}: passes ${found.exports ? "publint and attw" : "publint; it exports no types"}`,
      );
    } catch (error) {
      console.error(`${found.name}: ${error.message}`);
      process.exitCode = 1;
    }
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
await rm(tarballs, { recursive: true });
