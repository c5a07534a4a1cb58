import { KindredError } from "@kindred/core/provider";
import * as z from "zod";

export const SETTINGS_KEY = "simulatedNodes";
const MAX_REPLICAS = 10_000;

export interface SimulatedNodes {
  readonly replicas: number;
  /** A Kubernetes quantity, such as `4` or `500m`. Defaults to 32. */
  readonly cpu?: string | undefined;
  /** A Kubernetes quantity, such as `16Gi`. Defaults to 256Gi. */
  readonly memory?: string | undefined;
  /** How many pods fit on a node. Defaults to 110. */
  readonly pods?: number | undefined;
  /** Laid over the labels that every simulated node has. */
  readonly labels?: Readonly<Record<string, string>> | undefined;
  /** Another image for the kwok controller, such as a mirror's. */
  readonly image?: string | undefined;
}

/** The labels by which simulated nodes are recognised and kept apart from real ones. */
export const FIXED_LABELS = {
  type: "kwok",
  "app.kubernetes.io/managed-by": "kindred",
  "node.kubernetes.io/exclude-from-external-load-balancers": "",
};

const QUANTITY = /^(?=[\d.]*[1-9])\d+(\.\d+)?([mkMGTPE]|[KMGTPE]i)?$/;
const LABEL_NAME = String.raw`[A-Za-z\d]([\w.-]{0,61}[A-Za-z\d])?`;
const LABEL_KEY = new RegExp(String.raw`^([a-z\d]([a-z\d.-]{0,251}[a-z\d])?/)?${LABEL_NAME}$`);
const LABEL_VALUE = new RegExp(`^(${LABEL_NAME})?$`);

function quantity(examples: string): z.ZodType<string> {
  const error = `must be a quantity above zero, such as ${examples}`;
  return z
    .union([z.string(), z.number()], { error })
    .transform(String)
    .pipe(z.string().regex(QUANTITY, { error }));
}

function count(min: number, max: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.int({ error }).min(min, { error }).max(max, { error });
}

const labels = z
  .record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String))
  .superRefine((record, context) => {
    for (const [key, value] of Object.entries(record)) {
      const message = labelProblem(key, value);
      if (message) context.addIssue({ code: "custom", path: [key], message });
    }
  });

function labelProblem(key: string, value: string): string | undefined {
  const fixed = new Map(Object.entries(FIXED_LABELS)).get(key);
  if (fixed !== undefined && fixed !== value) return "marks a node as simulated, and cannot be changed";
  if (!LABEL_KEY.test(key)) return "is not a valid label key";
  return LABEL_VALUE.test(value)
    ? undefined
    : "must be up to 63 letters, digits, dots, dashes and underscores";
}

export const settingsSchema = z.strictObject({
  replicas: count(0, MAX_REPLICAS).describe("How many simulated nodes to make"),
  cpu: quantity("4 or 500m").optional().describe("Each node's CPU (default 32)"),
  memory: quantity("16Gi").optional().describe("Each node's memory (default 256Gi)"),
  pods: count(1, 1_000_000).optional().describe("How many pods fit on each node (default 110)"),
  labels: labels.optional().describe("More labels for each node"),
  image: z
    .string()
    .regex(/^\S+$/, { error: "must be an image reference" })
    .optional()
    .describe("The kwok controller's image"),
});

export function checkSettings(input: unknown): SimulatedNodes {
  const result = settingsSchema.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${path.join(" ")} ${message}`.trim());
  throw new KindredError("INVALID_OPTION", `Cannot make simulated nodes: ${problems.join("; ")}`);
}
