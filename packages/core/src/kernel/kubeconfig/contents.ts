import { isRecord } from "../../base/records.ts";
import { decodeText } from "../../base/text.ts";
import { editYaml } from "./edit-yaml.ts";
import { type Edit, LISTS, nextContext, unparsable } from "./edit.ts";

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

/** The edited text, indented as before, or `undefined` if the text is not a JSON object with keys. */
function editJson(text: string, edit: Edit, file: string): string | undefined {
  const config = parseObject(text);
  if (!config || Object.keys(config).length === 0) return undefined;
  const before = JSON.stringify(config);
  const isOurs = (entry: unknown): boolean => isRecord(entry) && entry["name"] === edit.name;

  for (const list of LISTS) {
    const entries: unknown = config[list] ?? [];
    if (!Array.isArray(entries) || !entries.every((entry) => entry === null || isRecord(entry))) {
      throw unparsable(file, `"${list}" is not a list of entries`);
    }
    const index = entries.findIndex(isOurs);
    const others: unknown[] = entries.filter((entry) => !isOurs(entry));
    if (edit.entries)
      config[list] = others.toSpliced(index < 0 ? others.length : index, 0, edit.entries[list]);
    else if (index >= 0) config[list] = others;
  }
  const context = nextContext(config["current-context"], edit);
  if (context !== undefined) config["current-context"] = context;

  if (JSON.stringify(config) === before) return text;
  const indent = /\n([ \t]+)"/.exec(text)?.[1];
  return JSON.stringify(config, undefined, indent) + text.slice(text.trimEnd().length);
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
