// Loaded into every Node.js program on the stand-in for a Mac, so that it takes its macOS paths.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import process from "node:process";

// Vitest chooses its native libraries by the platform.
if (!process.argv[1]?.includes("/vitest/")) {
  Object.defineProperty(process, "platform", { value: "darwin" });
  // /proc stays mounted, since /dev/stdin leads through it.
  const hiding =
    (read) =>
    (path, ...rest) =>
      read(String(path).startsWith("/proc/") ? "/no-proc" : path, ...rest);
  for (const name of ["readFile", "readlink"]) {
    fs[`${name}Sync`] = hiding(fs[`${name}Sync`]);
    fs.promises[name] = hiding(fs.promises[name]);
  }
  syncBuiltinESMExports();
}
