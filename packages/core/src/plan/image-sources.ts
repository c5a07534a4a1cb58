import { resolve } from "node:path";
import { parseReference } from "../base/image-reference.ts";

export const IMAGE_SOURCE_EXPECTED =
  'an image such as "app:dev", in lower case, or an archive such as "./app.tar"';

/** A file's name is nearly always a valid image's name too, so its shape decides. */
export function isArchivePath(source: string): boolean {
  return /^[./]|\\|^[a-z]:\/|^[^:]*\.(tar|tgz|tar\.(gz|zst))$/i.test(source);
}

/** An image's name as it is, or an archive's absolute path. `undefined` if it is neither. */
export function resolveImageSource(source: string): string | undefined {
  if (isArchivePath(source)) return resolve(source);
  return parseReference(source) && source;
}
