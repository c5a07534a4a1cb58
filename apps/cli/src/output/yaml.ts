import { stringify } from "yaml";

export { parse } from "yaml";

/** Kubernetes reads YAML 1.1, in which `yes` and `on` need quotes to stay strings. */
export function formatYaml(document: unknown): string {
  return stringify(document, {
    version: "1.1",
    indentSeq: false,
    lineWidth: 0,
    aliasDuplicateObjects: false,
  });
}
