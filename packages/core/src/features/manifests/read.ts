import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { parse, sep } from "node:path";
import type { Cancel } from "../../base/cancel.ts";
import { downloadChunks, type DownloadOptions, withoutSecrets } from "../../base/download.ts";
import { MIB } from "../../base/sizes.ts";
import { decodeText } from "../../base/text.ts";
import type { NodeFile } from "../../contract/cluster.ts";
import type { Kustomization, ManifestSources } from "../../kernel/manifests/convert.ts";
import { Budget, invalid, checkDocument, splitDocuments, textOf } from "../../kernel/manifests/documents.ts";
import { findManifests, isUrl, unreadable } from "./find.ts";
import type { KustomizeFile } from "./kustomization.ts";

/** Our parser is slow. kubectl finds the mistakes in what lies beyond these, once there is a node. */
const CHECKED_IN_ALL = MIB;
const CHECKED_IN_ONE = MIB / 8;

/** Reads and checks them, so that a mistake is found before any container exists. */
export async function readManifests(
  sources: readonly string[],
  options: DownloadOptions,
): Promise<ManifestSources> {
  const budget = new Budget();
  const all: ManifestSources[] = [];
  for (const source of sources) {
    const found = await (isUrl(source) ? readUrl : readPath)(source, budget, options);
    if (found.length === 0) {
      throw invalid(
        `${isUrl(source) ? withoutSecrets(source) : source} holds no objects`,
        "Give a manifest, or a folder of .yaml, .yml or .json files.",
      );
    }
    all.push(found);
  }

  let checked = 0;
  for (const each of all.flat())
    if (
      "text" in each &&
      each.text.length <= CHECKED_IN_ONE &&
      (checked += each.text.length) <= CHECKED_IN_ALL
    )
      checkDocument(each);
  return all.flat();
}

async function readUrl(url: string, budget: Budget, options: DownloadOptions): Promise<ManifestSources> {
  if (!URL.canParse(url)) throw invalid("a URL in `manifests` is malformed", "Correct it.");
  const label = withoutSecrets(url);
  return splitDocuments(
    textOf(await collect(downloadChunks(url, options), label, budget), label),
    label,
    budget,
  );
}

async function readPath(source: string, budget: Budget, { signal }: Cancel): Promise<ManifestSources> {
  const found: ManifestSources[] = [];
  for (const { path, files } of await findManifests(source, budget)) {
    signal?.throwIfAborted();
    if (files) found.push([await readKustomization(path, files, budget)]);
    else found.push(splitDocuments(textOf(await readFile(path, budget), path), path, budget));
  }
  return found.flat();
}

async function readKustomization(
  label: string,
  found: readonly KustomizeFile[],
  budget: Budget,
): Promise<Kustomization> {
  const files: NodeFile[] = [];
  for (const { path, place, isData } of found) {
    const bytes = await readFile(path, budget);
    const text = isData ? undefined : decodeText(bytes);
    // Only for its limits.
    if (text !== undefined) splitDocuments(text, path, budget);
    files.push({ path: place.slice(parse(place).root.length).replaceAll(sep, "/"), content: text ?? bytes });
  }
  // The first is the kustomization's own file.
  return { label, files, folder: `./${files[0]?.path.replace(/[^/]*$/, "") ?? ""}` };
}

async function readFile(path: string, budget: Budget): Promise<Uint8Array> {
  try {
    // A file comes in one piece, which spares a copy. A pipe or a device has no size.
    const { size } = await stat(path);
    if (size > budget.left("bytes")) budget.spend("bytes", size, path);
    return await collect(createReadStream(path, size > 0 ? { highWaterMark: size } : {}), path, budget);
  } catch (error) {
    throw unreadable(error, path);
  }
}

async function collect(
  source: AsyncIterable<Uint8Array>,
  label: string,
  budget: Budget,
): Promise<Uint8Array> {
  const chunks = [];
  for await (const chunk of source) {
    budget.spend("bytes", chunk.length, label);
    chunks.push(chunk);
  }
  return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
}
