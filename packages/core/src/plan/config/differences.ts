import { isDeepStrictEqual } from "node:util";
import { isList, isRecord } from "../../base/records.ts";
import { quote } from "../../base/wording.ts";
import type { Config } from "../../contract/config.ts";

/** The paths whose text cannot hold a secret. Text at any other path is not shown. */
const SHOWN = /^(networking|network)\.|^nodes\[\d+\]\.(role|image|extra)|^restartPolicy$/;

/** One line for each place in which what is asked for differs from what the cluster has. */
export function configDifferences(asked: Config, actual: Config): string[] {
  const flat = ({ cluster, extensions: { addons, ...own } }: Config): unknown =>
    JSON.parse(JSON.stringify({ ...cluster, ...own, ...addons }));
  return differences(flat(asked), flat(actual), "");
}

function differences(asked: unknown, actual: unknown, path: string): string[] {
  if (isDeepStrictEqual(asked, actual)) return [];
  if (isRecord(asked) && isRecord(actual)) {
    return Object.keys({ ...asked, ...actual }).flatMap((key) =>
      differences(asked[key], actual[key], path === "" ? key : `${path}.${key}`),
    );
  }
  if (isList(asked) && isList(actual) && asked.length === actual.length)
    return asked.flatMap((item, index) => differences(item, actual[index], `${path}[${index}]`));
  const show = (value: unknown): string | undefined => {
    if (value === undefined) return "not set";
    if (isList(value)) return `a list of ${value.length}`;
    if (typeof value === "string") return SHOWN.test(path) ? quote(value) : undefined;
    return isRecord(value) ? "set" : JSON.stringify(value);
  };
  const [here, there] = [show(asked), show(actual)];
  return [here && there ? `${path}: ${here} here, but ${there} in the cluster` : `${path} differs`];
}
