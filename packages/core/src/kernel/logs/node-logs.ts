import { createWriteStream } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { constants, createGunzip, createGzip } from "node:zlib";
import type { Bytes } from "../../contract/provider/index.ts";
import { archiveEntries } from "../node/files.ts";
import type { NodeHandle } from "../node/handle.ts";
import type { Redactor } from "./redact.ts";

export type Collector = (signal: AbortSignal) => Promise<void>;

const JOURNAL = ["journalctl", "--no-pager"];
const COMMANDS = {
  "kubernetes-version.txt": ["cat", "/kind/version"],
  "journal.log": JOURNAL,
  "kubelet.log": [...JOURNAL, "--unit", "kubelet.service"],
  "containerd.log": [...JOURNAL, "--unit", "containerd.service"],
  "images.log": ["crictl", "images"],
};
// tar exits 1 when a file changes as it is read, as logs do. The binary journal compresses its entries,
// so secrets cannot be taken out of it; journal.log has its text.
const VAR_LOG = [
  "sh",
  "-c",
  "tar --dereference --hard-dereference --ignore-failed-read --exclude=./journal -C /var/log -cf - . ; [ $? -le 1 ]",
];

/** What the engine knows of a container, running or not. */
export function engineCollectors(node: NodeHandle, directory: string, redactor: Redactor): Collector[] {
  return [
    async (signal) =>
      writeFile(join(directory, "serial.log"), redactor.text(await node.serialLog({ signal }))),
    () => writeFile(join(directory, "inspect.json"), redactor.json([node.container.raw])),
  ];
}

/** Decides on a file of /var/log, by its path there. */
export type LogFilter = (path: string) => boolean;

/** What only a running node can tell. */
export function nodeCollectors(
  node: NodeHandle,
  directory: string,
  redactor: Redactor,
  isWanted: LogFilter,
): Collector[] {
  const streaming =
    (argv: readonly string[], consume: (output: PassThrough) => Promise<void>): Collector =>
    async (signal) => {
      const stdout = new PassThrough();
      const results = await Promise.allSettled([
        node.run({ argv, stdout }, { signal }).finally(() => stdout.end()),
        consume(stdout).finally(() => stdout.resume()),
      ]);
      for (const result of results) if (result.status === "rejected") throw result.reason;
    };
  return [
    ...Object.entries(COMMANDS).map(([file, argv]) =>
      streaming(argv, (output) =>
        pipeline(redactor.stream(output), createWriteStream(join(directory, file))),
      ),
    ),
    streaming(VAR_LOG, (output) => extractFiles(output, directory, redactor, isWanted)),
  ];
}

/** Only regular files are written, and only inside the directory, whatever the archive says. */
export async function extractFiles(
  archive: Bytes,
  directory: string,
  redactor: Redactor,
  isWanted: LogFilter = () => true,
): Promise<void> {
  for await (const { name, isFile, content } of archiveEntries(archive)) {
    if (!isFile || !isWanted(name)) continue;
    const path = join(directory, posix.resolve("/", name.replaceAll("\\", "/")));
    await mkdir(dirname(path), { recursive: true });
    const redact = (plain: Bytes): Bytes => redactor.stream(plain);
    const file = createWriteStream(path);
    // The kubelet compresses the logs that it rotates. One that it is still writing ends early.
    if (!/\.gz(\.tmp)?$/.test(name)) await pipeline(content, redact, file);
    else
      await pipeline(
        content,
        createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }),
        redact,
        createGzip(),
        file,
      );
  }
}

/** Whether a path in /var/log is the log of a pod outside the namespaces that a new cluster has pods in. */
export function isWorkloadLog(path: string): boolean {
  const namespace = /^(?:\.\/)?(?:pods\/|containers\/[^_]+_)([^_]+)_/.exec(path)?.[1];
  return namespace !== undefined && !["kube-system", "local-path-storage"].includes(namespace);
}
