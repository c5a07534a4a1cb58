import { isUtf8 } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** The text of a file in UTF-8, or in UTF-16 as Windows saves it. Gives `undefined` rather than lose a byte. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = legacyHookDecode(bytes);
  return text.includes("\0") || (text.includes("\uFFFD") && !isUtf8(bytes)) ? undefined : text;
}
