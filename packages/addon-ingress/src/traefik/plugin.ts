import { stringify } from "yaml";

/** Go source that Traefik interprets. It is a local plugin, so nothing is compiled or downloaded. */
export interface Plugin {
  /** Its Go package's. */
  readonly name: string;
  readonly type: "provider" | "middleware";
  readonly summary: string;
  /** By the names of their files, without `.go`. */
  readonly sources: Readonly<Record<string, string>>;
}

export function pluginSettings(plugins: readonly Plugin[]): Record<string, string> {
  return Object.fromEntries(
    plugins.map(({ name }) => [`experimental.localplugins.${name}.modulename`, name]),
  );
}

export function pluginFiles(plugins: readonly Plugin[]): Record<string, string> {
  const files: Record<string, string> = {};
  for (const { name, type, summary, sources } of plugins) {
    const directory = `plugins-local/src/${name}`;
    files[`${directory}/.traefik.yml`] = stringify({
      displayName: name,
      import: name,
      type,
      summary,
      testData: {},
    });
    for (const [file, source] of Object.entries(sources)) files[`${directory}/${file}.go`] = source;
  }
  return files;
}
