import { editJson } from "./edit-json.ts";
import { editYaml } from "./edit-yaml.ts";
import type { Edit } from "./edit.ts";
import { unparsable } from "./problems.ts";

const BYTE_ORDER_MARK = "\uFEFF";

/** Applies the edit in the file's own format, encoding and line endings. `file` is only for errors. */
export function editContents(contents: Buffer, edit: Edit, file: string): Buffer {
  const encoding = encodingOf(contents);
  const decoded = contents.toString(encoding);
  if (!Buffer.from(decoded, encoding).equals(contents)) throw unparsable(file, "it is not UTF-8 text");
  const mark = decoded.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  const usesCrlf = decoded.includes("\r\n") && !/(?<!\r)\n/.test(decoded);
  const text = (usesCrlf ? decoded.replaceAll("\r\n", "\n") : decoded).slice(mark.length);
  const edited = editJson(text, edit, file) ?? editYaml(text, edit, file);
  return Buffer.from(mark + (usesCrlf ? edited.replaceAll("\n", "\r\n") : edited), encoding);
}

export function mentions(contents: Buffer, name: string): boolean {
  return contents.includes(name, 0, encodingOf(contents));
}

/** Windows PowerShell redirects output as UTF-16, and kubectl reads that. */
function encodingOf(contents: Buffer): "utf8" | "utf16le" {
  return contents[0] === 0xff && contents[1] === 0xfe ? "utf16le" : "utf8";
}
