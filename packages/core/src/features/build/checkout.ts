import { spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { isAbsolute, join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import { findProgram } from "../../base/programs.ts";
import type { Work } from "../../base/work.ts";
import type { Build } from "./request.ts";
import { COMPONENTS, PROGRAMS, type ServerFiles } from "./server-files.ts";

const LINES_KEPT = 200;
const LINES_QUOTED = 25;

/** Runs Kubernetes' own build, which needs docker with buildx whichever engine makes the node image. */
export async function buildCheckout(
  work: Work,
  { arch, env }: Build,
  directory: string,
): Promise<ServerFiles> {
  const options = { cwd: directory, env };
  const status = await run(work, [join(directory, "hack/print-workspace-status.sh")], options);
  const version = /^gitVersion (\S+)/m.exec(status.join("\n"))?.[1];
  if (version === undefined)
    throw failure(`hack/print-workspace-status.sh in ${directory} prints no gitVersion`);
  const targets = PROGRAMS.map((name) => `cmd/${name}`).toSorted();
  const settings = [
    `KUBE_EXTRA_WHAT=${targets.join(" ")}`,
    "KUBE_VERBOSE=0",
    "KUBE_BUILD_HYPERKUBE=n",
    "KUBE_BUILD_CONFORMANCE=n",
    `KUBE_BUILD_PLATFORMS=linux/${arch}`,
  ];
  await run(work, ["make", "-C", directory, "quick-release-images", ...settings], options);

  const outputs = [
    ...PROGRAMS.map((name) => [name, `dockerized/bin/linux/${arch}`] as const),
    ...COMPONENTS.map((name) => [`${name}.tar`, `release-images/${arch}`] as const),
  ];
  async function* files(version: string): ServerFiles["files"] {
    yield { path: "version", head: Buffer.alloc(0), content: Readable.from([Buffer.from(version)]) };
    for (const [name, folder] of outputs) {
      const path = join(directory, "_output", folder, name);
      const head = await buffer(createReadStream(path, { end: 63 })).catch(() => {
        throw failure(`Kubernetes' build did not make ${path}`);
      });
      yield { path: name, head, content: createReadStream(path) };
    }
  }
  return { label: directory, files: files(version) };
}

/** Runs a program on this machine, and resolves with the last lines that it printed. */
async function run(
  { signal, progress, emit }: Work,
  [program = "", ...args]: readonly string[],
  { cwd, env }: Pick<Build, "env"> & { readonly cwd: string },
): Promise<string[]> {
  const path = isAbsolute(program) ? program : findProgram(program, env);
  if (path === undefined) throw failure(`cannot run ${program}: it is not there`);
  const child = spawn(path, args, { cwd, env, signal, stdio: ["ignore", "pipe", "pipe"] });
  const lines: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => {
      if (lines.push(line) > LINES_KEPT) lines.shift();
      progress(line);
      emit({ type: "debug", level: 1, message: line });
    });
  }
  const [status] = (await once(child, "close").catch((error: unknown) => {
    // Its own children may hold the pipes open.
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
    signal.throwIfAborted();
    throw failure(
      `cannot run ${program}: ${hasCode(error, "ENOENT") ? "it is not there" : messageOf(error)}`,
    );
  })) as [number | null];
  if (status === 0) return lines;
  throw failure([`${program} failed in ${cwd}:`, ...lines.slice(-LINES_QUOTED)].join("\n"));
}

function failure(message: string): KindredError {
  return new KindredError("BUILD_FAILED", message, {
    remedy: "Kubernetes' build needs make, git, and docker with buildx. To do without, give a version.",
  });
}
