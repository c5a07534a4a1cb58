import { readdir, readFile, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import type { Cancel } from "../../base/cancel.ts";
import { download, withoutSecrets } from "../../base/download.ts";
import { hasCode, KindredError } from "../../base/errors.ts";
import { decodeText } from "../../base/text.ts";
import type { KubernetesObject } from "../../contract/cluster.ts";
import type { Scope } from "../../contract/scope.ts";
import { whyUnreadable } from "../../plan/config/source.ts";
import { parseUserManifest } from "../../plan/user-manifest.ts";

/** Each object, with the file or URL that it came from. */
export type Manifests = ReadonlyMap<KubernetesObject, string>;

type ReadOptions = Cancel & Pick<Scope, "env">;

/** Reads and checks them all, so that a mistake is found before any container exists. */
export async function readManifests(sources: readonly string[], options: ReadOptions): Promise<Manifests> {
  const manifests = new Map<KubernetesObject, string>();
  for (const source of sources) {
    const isUrl = /^https?:/i.test(source);
    if (isUrl && !URL.canParse(source)) throw invalid("a URL in `manifests` is malformed", "Correct it.");
    const label = isUrl ? withoutSecrets(source) : source;
    const files = isUrl
      ? [{ label, bytes: await download(source, options) }]
      : await readPath(source).catch(unreadable(source));
    const before = manifests.size;
    for (const { label, bytes } of files) {
      const text = decodeText(bytes);
      if (text === undefined) throw invalid(`${label} is not UTF-8 text`, "Save it as UTF-8.");
      for (const object of parseUserManifest(text, label)) manifests.set(object, label);
    }
    if (manifests.size === before)
      throw invalid(
        `${label} holds no objects`,
        "Give a manifest, or a folder of .yaml, .yml or .json files.",
      );
  }
  return manifests;
}

/** A folder gives the manifests in and below it, sorted by path. Hidden files and folders are passed over. */
async function readPath(path: string): Promise<{ label: string; bytes: Buffer }[]> {
  if (!(await stat(path)).isDirectory()) return [{ label: path, bytes: await readFile(path) }];
  const names = (await readdir(path, { recursive: true }))
    .filter((name) => /\.(ya?ml|json)$/i.test(name) && !name.split(sep).some((part) => part.startsWith(".")))
    .sort();
  if (names.some((name) => /(^|[\\/])kustomization\.ya?ml$/.test(name)))
    throw invalid(
      `${path} holds a kustomization`,
      "Save the output of `kubectl kustomize`, and give that file.",
    );
  const files = [];
  for (const label of names.map((name) => join(path, name)))
    if (!(await stat(label)).isDirectory()) files.push({ label, bytes: await readFile(label) });
  return files;
}

function unreadable(source: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    if (hasCode(error, "INVALID_MANIFEST")) throw error;
    const message = `cannot read the manifest ${error.path ?? source}: ${whyUnreadable(error)}`;
    throw invalid(message, "Paths in `manifests` start from the working directory.");
  };
}

function invalid(message: string, remedy: string): KindredError {
  return new KindredError("INVALID_MANIFEST", message, { remedy });
}
