import { type Edit, isRecord, LISTS, nextContext } from "./edit.ts";
import { unparsable } from "./problems.ts";

/** The edited text, indented as before, or `undefined` if the text is not a JSON object with keys. */
export function editJson(text: string, edit: Edit, file: string): string | undefined {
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
