import { createReadStream } from "node:fs";
import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import { decodeText } from "../../base/text.ts";
import type { ConfigSource } from "../../contract/operations.ts";
import { MAX_CONFIG_BYTES } from "../yaml/limits.ts";

/** Reads one byte beyond the limit at most, so that an endless pipe or device is refused too. */
export async function readConfigFile(file: string): Promise<Uint8Array> {
  try {
    const chunks: Buffer[] = [];
    for await (const chunk of createReadStream(file, { end: MAX_CONFIG_BYTES })) chunks.push(chunk as Buffer);
    return Buffer.concat(chunks);
  } catch (cause) {
    throw new KindredError("INVALID_CONFIG", `Cannot read the config ${file}: ${whyUnreadable(cause)}`, {
      remedy: "Give the path of a readable YAML file.",
      cause,
    });
  }
}

/** For a config that is needed twice, since its file may be a pipe. */
export async function readOnce(source: ConfigSource): Promise<ConfigSource> {
  return "file" in source ? { text: await readConfigFile(source.file), label: source.file } : source;
}

export function whyUnreadable(error: unknown): string {
  if (hasCode(error, "ENOENT", "ENOTDIR")) return "there is no such file";
  if (hasCode(error, "EISDIR")) return "it is a directory";
  return hasCode(error, "EACCES", "EPERM") ? "permission denied" : messageOf(error);
}

/** Text in which every line ends in a line feed. */
export function decodeConfig(content: string | Uint8Array, label: string): string {
  if (Buffer.byteLength(content) > MAX_CONFIG_BYTES) {
    const message = `${label} is larger than 1 MiB, which is the limit for a config`;
    const remedy = "Check that it is the right file. Large files belong in extraMounts.";
    throw new KindredError("INVALID_CONFIG", message, { remedy });
  }
  const text = decodeText(Buffer.from(content));
  if (text === undefined) {
    const message = `${label} is not UTF-8 text, nor UTF-16 with a byte order mark`;
    const remedy = "Check that it is the right file, and save it as UTF-8.";
    throw new KindredError("INVALID_CONFIG", message, { remedy });
  }
  return text.replace(/\r\n?/g, "\n");
}
