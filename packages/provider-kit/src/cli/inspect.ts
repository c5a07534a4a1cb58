import { hasCode, type Cancel } from "@kindred/core/provider";
import { engineFailure } from "../dialect/failures.ts";
import { parseRecords } from "../dialect/json.ts";
import type { Program } from "./program.ts";

const LISTING_ATTEMPTS = 5;

/** Some engines fail a whole listing when one of its entries is removed meanwhile. */
export async function runListing(cli: Program, args: readonly string[], options: Cancel): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await cli.run(args, options);
    } catch (error) {
      if (attempt === LISTING_ATTEMPTS || !hasCode(error, "NOT_FOUND")) throw error;
    }
  }
}

/** The reports on those of the named things that exist, in one call where the client allows. */
export async function inspectAll(
  cli: Program,
  kind: "container" | "image" | "network" | "volume",
  names: readonly string[],
  { signal }: Cancel,
): Promise<unknown[]> {
  if (names.length === 0) return [];
  const { exitCode, stdout, stderr } = await cli.attempt([kind, "inspect", "--", ...names], { signal });
  if (exitCode === 0) return parseRecords(stdout);
  const failure = engineFailure(`${cli.name} ${kind} inspect`, stderr, cli.errorTexts);
  if (failure.code !== "NOT_FOUND") throw failure;
  if (stdout.trim() !== "" || names.length === 1) return parseRecords(stdout);
  // Some clients print nothing at all when one is missing.
  return (await Promise.all(names.map((name) => inspectAll(cli, kind, [name], { signal })))).flat();
}
