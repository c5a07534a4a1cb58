import type { Kindred } from "@kindred/core";
import type { Cli } from "../context.ts";

export function announceContext(cli: Cli, cluster: string): void {
  cli.info(`Set kubectl context to "kind-${cluster}"`);
}

/** For commands that succeed on an absent cluster, where a forgotten `--name` would go unnoticed. */
export async function mentionOtherClusters(cli: Cli, kindred: Kindred): Promise<void> {
  const names = (await kindred.list(cli.call)).map(({ name }) => name);
  if (names.length > 0) cli.info(`Existing clusters: ${names.join(", ")}. Pick one with --name.`);
}

/** As Go prints a list, which is how kind does: `["a" "b"]`. */
export function quotedList(items: readonly string[]): string {
  return `[${items.map((item) => JSON.stringify(item)).join(" ")}]`;
}
