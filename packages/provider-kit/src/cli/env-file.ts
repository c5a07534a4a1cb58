import { mkdtemp, open, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pairs } from "../dialect/spec.ts";

/**
 * Hands variables to a client through a private file, since anyone can read a command line. The file is
 * also the client's standard input, which reaches a client that runs in a VM or a sandbox of its own.
 */
export async function withEnvFile<T>(
  env: Readonly<Record<string, string>> | undefined,
  use: (flags: string[], stdin?: number) => Promise<T>,
): Promise<T> {
  const lines = pairs(env);
  if (lines.length === 0) return use([]);
  const directory = await mkdtemp(join(tmpdir(), "kindred-env-"));
  try {
    const path = join(directory, "env");
    await writeFile(path, lines.join("\n") + "\n", { mode: 0o600 });
    if (process.platform === "win32") return await use([`--env-file=${path}`]);
    const file = await open(path);
    try {
      return await use(["--env-file=/dev/stdin"], file.fd);
    } finally {
      await file.close();
    }
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
