import { z } from "zod";
import type { Addon } from "../../../src/contract/addon.ts";
import type { LoadOptions } from "../../../src/contract/operations.ts";
import { loadConfig } from "../../../src/plan/config/load.ts";

export const HEADER = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n";
/** Lines 1 to 5 of a file. */
export const EXTENSIONS = `${HEADER}---\nkind: Extensions\napiVersion: kindred/v1alpha1\n`;
export const SEEDED = { seed: 20260101, numRuns: 200 };

export const vault: Addon = {
  key: "vault",
  schema: z.union([
    z.literal(true),
    z.strictObject({
      port: z.int().max(65535).default(8200),
      sealed: z.boolean().optional(),
      mode: z.enum(["Dev", "Prod"]).optional(),
      auth: z.strictObject({ username: z.string(), password: z.string().max(20) }).optional(),
      tags: z.array(z.union([z.string(), z.number()])).optional(),
    }),
  ]),
};

export function load(text: string | Uint8Array, options: Partial<LoadOptions> = {}) {
  return loadConfig({
    config: { text, label: "c.yaml" },
    addons: [vault],
    emit: () => undefined,
    ...options,
  });
}

/** Loads the fields of a Cluster, which start at line 3. */
export async function cluster(fields: string, options: Partial<LoadOptions> = {}) {
  return (await load(HEADER + fields, options)).cluster;
}

/** The message with which a config is refused. */
export async function refusal(
  text: string | Uint8Array,
  options: Partial<LoadOptions> = {},
): Promise<string> {
  try {
    await load(text, options);
  } catch (error) {
    if ((error as { code?: string }).code !== "INVALID_CONFIG") throw error;
    return (error as Error).message;
  }
  throw new Error("The config was accepted");
}

export async function warningsOf(text: string): Promise<string[]> {
  const warnings: string[] = [];
  await load(text, { emit: (event) => event.type === "warning" && warnings.push(event.message) });
  return warnings;
}
