import { createReadStream } from "node:fs";
import {
  chmod,
  lchown,
  lstat,
  mkdir,
  mkdtemp,
  readdir,
  readlink,
  rename,
  rm,
  writeFile,
} from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join, posix } from "node:path";
import { pipeline } from "node:stream/promises";
import {
  hasCode,
  ignoring,
  KindredError,
  program,
  type Cancel,
  type Bytes,
  type Containers,
  type Program,
  type ProviderOptions,
} from "@kindred/provider-kit";
import { extract, pack, type Pack } from "tar-stream";
import { isOnlyChangingFiles } from "./changing-files.ts";

const COPY_ATTEMPTS = 5;

/** Copies for a nerdctl whose `cp` takes only paths. They pass through a private directory on this machine. */
export function stagedCopies(
  cli: Program,
  env: ProviderOptions["env"],
): Pick<Containers, "copyIn" | "copyOut"> {
  /** Resolves with the path of the copy. */
  async function copyInto(staging: string, source: string, options: Cancel): Promise<string> {
    for (let attempt = 1; ; attempt++) {
      const copy = `${staging}/.attempt-${attempt}`;
      try {
        await cli.run(["cp", source, copy], options);
        return copy;
      } catch (error) {
        // nerdctl has not waited for the unpacking, so that copy may be short.
        if (attempt === COPY_ATTEMPTS || !isOnlyChangingFiles(error)) throw error;
      }
    }
  }

  return {
    async copyIn(container, directory, archive, { signal }) {
      const staging = await stagingDirectory(cli.name);
      const copied: string[] = [];

      /** Copying a directory also sets its mode, so this goes no higher than the first one that is missing. */
      async function copy(path: string): Promise<void> {
        if (copied.some((done) => `${path}/`.startsWith(`${done}/`))) return;
        const source = join(staging, path) + ((await lstat(join(staging, path))).isDirectory() ? "/." : "");
        try {
          await cli.run(["cp", source, `${container}:${posix.join(directory, path)}`], { signal });
          copied.push(path);
        } catch (error) {
          if (posix.dirname(path) === "." || !hasCode(error, "NOT_FOUND", "ENGINE_ERROR")) throw error;
          await copy(posix.dirname(path));
        }
      }

      try {
        for (const path of await unpack(archive, staging)) await copy(path);
      } finally {
        await rm(staging, { recursive: true, force: true });
      }
    },

    async *copyOut(container, path, { signal }) {
      const top = posix.basename(path);
      if (cli.name === "nerdctl.lima") {
        // Lima shares this machine's files for reading only, so the copy is staged and packed in its VM.
        const lima = program("lima", env);
        const inside = (await lima.run(["mktemp", "-d"], { signal })).trim();
        try {
          await lima.run(
            ["mv", await copyInto(inside, `${container}:${path}`, { signal }), `${inside}/${top}`],
            { signal },
          );
          yield* lima.bytes(["tar", "--owner=0", "--group=0", "-cf", "-", "-C", inside, "--", top], {
            signal,
          });
        } finally {
          await lima.attempt(["rm", "-rf", "--", inside], {});
        }
        return;
      }
      const staging = await stagingDirectory(cli.name);
      try {
        await rename(await copyInto(staging, `${container}:${path}`, { signal }), join(staging, top));
        const archive = pack();
        addTree(archive, staging, top).then(
          () => archive.finalize(),
          (error: unknown) => archive.destroy(error as Error),
        );
        yield* archive as Bytes;
      } finally {
        await rm(staging, { recursive: true, force: true });
      }
    },
  };
}

/** A client that runs in a VM sees only the directories that are shared with it. */
async function stagingDirectory(client: string): Promise<string> {
  const parent = ["finch", "nerdctl.lima"].includes(client) ? join(homedir(), ".cache") : tmpdir();
  await mkdir(parent, { recursive: true });
  return mkdtemp(join(parent, "kindred-copy-"));
}

/** Resolves with the path of each entry. */
async function unpack(archive: Bytes, root: string): Promise<string[]> {
  const entries = extract();
  const paths: string[] = [];

  async function write(): Promise<void> {
    for await (const entry of entries) {
      const { name, type, mode, uid, gid } = entry.header;
      const path = posix.relative("/", `/${name}`);
      if (type !== "file" && type !== "directory") {
        throw new KindredError(
          "ENGINE_ERROR",
          `This nerdctl can copy in only files and directories, not "${name}"`,
          {
            remedy: "Upgrade to nerdctl 2.3 or later.",
          },
        );
      }
      await makeDirectories(root, type === "file" ? posix.dirname(path) : path);
      if (type === "file") await writeFile(join(root, path), entry as Bytes);
      else entry.resume();
      if (path === "") continue;
      // A rootless engine takes the user's own files for root's.
      if (process.getuid?.() === 0) await lchown(join(root, path), uid, gid);
      await chmod(join(root, path), mode);
      paths.push(path);
    }
  }

  await Promise.all([pipeline(archive, entries), write()]);
  return paths;
}

/** With the usual mode, whatever this process's umask. */
async function makeDirectories(root: string, path: string): Promise<void> {
  if (path === "." || path === "") return;
  await makeDirectories(root, posix.dirname(path));
  await mkdir(join(root, path)).then(() => chmod(join(root, path), 0o755), ignoring("EEXIST"));
}

async function addTree(archive: Pack, root: string, name: string): Promise<void> {
  const path = join(root, name);
  const stats = await lstat(path);
  const header = { name, mode: stats.mode & 0o7777, mtime: stats.mtime };
  if (stats.isFile()) {
    await pipeline(createReadStream(path), archive.entry({ ...header, size: stats.size }));
  } else if (stats.isSymbolicLink()) {
    archive.entry({ ...header, type: "symlink", linkname: await readlink(path) });
  } else if (stats.isDirectory()) {
    archive.entry({ ...header, type: "directory" });
    for (const child of (await readdir(path)).sort()) await addTree(archive, root, posix.join(name, child));
  }
}
