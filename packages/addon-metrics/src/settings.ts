import { z } from "zod";

export const KEY = "metrics";
const DEFAULT_IMAGE = "registry.k8s.io/metrics-server/metrics-server:v0.8.0";

const options = z.strictObject({
  image: z
    .string()
    .min(1, "must not be empty")
    .default(DEFAULT_IMAGE)
    .describe("An image of metrics-server 0.7 or later."),
});

export const schema = z
  .union([z.boolean(), z.looseObject({})], { error: "must be true, false or a mapping" })
  .transform((value) => (typeof value === "boolean" ? {} : value))
  .pipe(options)
  // A union would bury the complaint about a single key, so editors are told of the keys separately.
  .meta({
    description: "metrics-server, for `kubectl top` and autoscalers.",
    anyOf: [{ type: "boolean" }, z.toJSONSchema(options, { io: "input", target: "openapi-3.0" })],
  });

export type Settings = z.output<typeof options>;
