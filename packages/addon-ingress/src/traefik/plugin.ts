import { stringify } from "yaml";

/** Go source that Traefik interprets. It is a local plugin, so nothing is compiled or downloaded. */
export interface Plugin {
  /** Its Go package's. */
  readonly name: string;
  readonly type: "provider" | "middleware";
  readonly summary: string;
  readonly source: string;
}

export function pluginSettings(plugins: readonly Plugin[]): Record<string, string> {
  return Object.fromEntries(
    plugins.map(({ name }) => [`experimental.localplugins.${name}.modulename`, name]),
  );
}

export function pluginFiles(plugins: readonly Plugin[]): Record<string, string> {
  return Object.fromEntries(
    plugins.flatMap(({ name, type, summary, source }) => [
      [
        `plugins-local/src/${name}/.traefik.yml`,
        stringify({ displayName: name, import: name, type, summary, testData: {} }),
      ],
      [`plugins-local/src/${name}/${name}.go`, source],
    ]),
  );
}
