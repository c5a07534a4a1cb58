import { createHash, randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, readdir, rename, rm, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import {
  download,
  downloadChunks,
  type DownloadOptions,
  isAbsent,
  withoutSecrets,
} from "../../base/download.ts";
import { cacheDirectory } from "../../base/environment.ts";
import { KindredError, messageOf } from "../../base/errors.ts";
import { formatSize } from "../../base/sizes.ts";
import type { Work } from "../../base/work.ts";
import { parseKubernetesVersion } from "../../plan/kubeadm/version.ts";
import type { Build } from "./request.ts";
import type { Source } from "./source.ts";

const UPSTREAM = "https://dl.k8s.io";
const TARBALLS_KEPT = 5;
/** No build is still writing or reading a file that is this old. */
const ABANDONED_MS = 3_600_000;

export interface Tarball {
  readonly path: string;
  /** Its name in messages. */
  readonly label: string;
  /** Nothing could tell whether the server's file has changed, so it is not kept. */
  readonly isTemporary?: boolean;
}

/** Downloads a server tarball, unless the cache has it. */
export async function fetchTarball(work: Work, build: Build, source: Source): Promise<Tarball> {
  const options = { signal: work.signal, env: build.env };
  const { url, version } = await locate(source, build, options);
  const label = withoutSecrets(url);
  const directory = join(cacheDirectory(build.env), "kubernetes-v1");
  // A version's tarball never changes, so it is found with no network.
  const published = version === undefined ? await publishedChecksum(url, options) : undefined;
  const key = version === undefined ? published : createHash("sha256").update(label).digest("hex");
  const path = join(directory, `${key ?? ""}.tar.gz`);
  if (key && (await markUsed(path))) return { path, label };

  const checksum = version === undefined ? published : await publishedChecksum(url, options);
  const partial = join(directory, `${randomUUID()}.part`);
  try {
    const actual = await save(work, url, { path: partial, env: build.env });
    if (checksum === undefined)
      work.emit({ type: "warning", message: `${label} has no checksum beside it.` });
    else if (checksum !== actual) {
      throw new KindredError("CHECKSUM_MISMATCH", `${label} does not match its checksum`, {
        remedy: "Try again. If it fails again, a proxy or the mirror is changing the file.",
      });
    }
    if (!key) return { path: partial, label, isTemporary: true };
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    if (version === undefined || !isAbsent(error)) throw error;
    const message = `there is no Kubernetes ${version} for ${build.arch} at ${label}`;
    throw new KindredError("UNKNOWN_VERSION", message, {
      remedy: "Check the version. https://kubernetes.io/releases lists them.",
    });
  }
  await prune(directory);
  return { path, label };
}

async function locate(
  { type, text }: Source,
  { mirror, arch }: Build,
  options: DownloadOptions,
): Promise<{ url: string; version?: string }> {
  if (type === "url") return { url: text };
  const site = (mirror ?? UPSTREAM).replace(/\/+$/, "");
  const isMarker = type === "ci" && !/^v\d+\.\d+\./.test(text);
  const version = isMarker
    ? parseKubernetesVersion(String(await download(`${site}/ci/${text}.txt`, options))).text
    : text;
  const folder = type === "ci" ? `ci/${version}` : version;
  return { url: `${site}/${folder}/kubernetes-server-linux-${arch}.tar.gz`, version };
}

async function publishedChecksum(url: string, options: DownloadOptions): Promise<string | undefined> {
  const beside = new URL(url);
  beside.pathname += ".sha256";
  try {
    // Some servers answer any path with the tarball itself, so only the start is read.
    let start = "";
    for await (const chunk of downloadChunks(beside.href, options)) {
      start += Buffer.from(chunk).toString("latin1");
      if (start.length > 1024) break;
    }
    return /^\s*([a-f\d]{64})\b/i.exec(start)?.[1]?.toLowerCase();
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}

/** Resolves with the file's SHA-256. */
async function save(
  { signal, progress }: Work,
  url: string,
  { path, env }: Pick<Build, "env"> & { readonly path: string },
): Promise<string> {
  const hash = createHash("sha256");
  async function* watched(): AsyncGenerator<Uint8Array> {
    let [received, total, shownAt] = [0, "", 0];
    const onSize = (bytes: number): void => void (total = ` of ${formatSize(bytes)}`);
    for await (const chunk of downloadChunks(url, { signal, env, onSize })) {
      hash.update(chunk);
      received += chunk.length;
      if (Date.now() - shownAt > 200) {
        shownAt = Date.now();
        progress(formatSize(received) + total);
      }
      yield chunk;
    }
  }
  try {
    await mkdir(dirname(path), { recursive: true });
    await pipeline(watched, createWriteStream(path));
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new KindredError("DOWNLOAD_FAILED", `cannot save the tarball: ${messageOf(error)}`, {
      remedy: "Set XDG_CACHE_HOME to a directory that you can write, with room for it.",
    });
  }
  return hash.digest("hex");
}

/** Tells whether the file exists. A cache that cannot be written still serves. */
async function markUsed(path: string): Promise<boolean> {
  await utimes(path, new Date(), new Date()).catch(() => undefined);
  return stat(path).then(Boolean, () => false);
}

async function prune(directory: string): Promise<void> {
  const files = [];
  for (const name of await readdir(directory)) {
    const path = join(directory, name);
    files.push({ path, usedAt: (await stat(path).catch(() => undefined))?.mtimeMs ?? 0 });
  }
  const tarballs = files.filter(({ path }) => !path.endsWith(".part")).sort((a, b) => b.usedAt - a.usedAt);
  const kept = tarballs.slice(0, TARBALLS_KEPT);
  for (const file of files)
    if (!kept.includes(file) && Date.now() - file.usedAt > ABANDONED_MS) await rm(file.path, { force: true });
}
