import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { hasCode, KindredError } from "@kindred/core";
import { messageOf } from "@kindred/core/internal";
import { inspectExecutable, type Prerequisite } from "./executable.ts";
import { nameOf, type Plugin } from "./settings.ts";

export interface PluginFile {
  readonly name: string;
  readonly content: Buffer;
  readonly needs: readonly Prerequisite[];
}

/** Reads a plugin from this machine, and refuses one that no node could run. */
export async function readPlugin(plugin: Plugin, architecture: string): Promise<PluginFile> {
  const path = resolve(plugin.path);
  const name = nameOf(plugin);
  const refusal = (problem: string, remedy: string): KindredError =>
    new KindredError("INVALID_CREDENTIAL_PROVIDER", `The credential provider ${path} ${problem}`, { remedy });
  const unreadable = (error: unknown): never => {
    throw hasCode(error, "ENOENT", "ENOTDIR")
      ? refusal(
          "does not exist",
          "Correct its path. A relative one starts at the working directory, not at the config file.",
        )
      : refusal(`cannot be read: ${messageOf(error)}`, "Check its path and permissions.");
  };

  const stats = await stat(path).catch(unreadable);
  if (!stats.isFile()) throw refusal("is not a file", "Give the path of the program itself.");
  if (process.platform !== "win32" && (stats.mode & 0o111) === 0) {
    throw refusal("is not executable", 'Make it so with "chmod +x".');
  }
  if (name.startsWith("docker-credential-")) {
    throw refusal(
      "is named like a Docker credential helper, and those do not speak the kubelet's protocol",
      "Use your registry's kubelet credential provider. If this is one, give it another name with the name key.",
    );
  }
  const content = await readFile(path).catch(unreadable);
  const executable = inspectExecutable(content, architecture);
  if (executable.problem !== undefined) throw refusal(executable.problem, executable.remedy);
  return { name, content, needs: executable.needs };
}
