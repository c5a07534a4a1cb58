import { decodeText } from "../../base/text.ts";
import { editJson } from "./edit-json.ts";
import { editYaml } from "./edit-yaml.ts";
import type { Edit } from "./edit.ts";
import { unparsable } from "./problems.ts";

/** Keeps the file's format and line endings. A change is written in UTF-8, as by kubectl. `file` is for errors. */
export function editContents(contents: Buffer, edit: Edit, file: string): Buffer {
  const decoded = decodeText(contents);
  if (decoded === undefined) throw unparsable(file, "it is not UTF-8 text");
  const usesCrlf = decoded.includes("\r\n") && !/(?<!\r)\n/.test(decoded);
  const text = usesCrlf ? decoded.replaceAll("\r\n", "\n") : decoded;
  const edited = editJson(text, edit, file) ?? editYaml(text, edit, file);
  return edited === text ? contents : Buffer.from(usesCrlf ? edited.replaceAll("\n", "\r\n") : edited);
}

export function mentions(contents: Buffer, name: string): boolean {
  return (decodeText(contents) ?? contents).includes(name);
}
