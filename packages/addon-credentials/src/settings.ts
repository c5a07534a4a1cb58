import { basename } from "node:path";
import { z } from "zod";
import { whyUnmatchable } from "./patterns.ts";

export const PROTOCOL_V1 = "credentialprovider.kubelet.k8s.io/v1";
/** What Go's `time.ParseDuration` accepts, less negative values. */
export const DURATION = /^\+?(0|((\d+(\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/;

const pattern = z.string().check(({ value, issues }) => {
  const reason = whyUnmatchable(value);
  if (reason)
    issues.push({ code: "custom", input: value, message: `"${value}" can match no image: ${reason}` });
});

const argument = z.string().refine((text) => !text.includes("\0"), "must not hold a NUL character");

const annotationKeys = z
  .array(
    z
      .string()
      .regex(
        /^([a-z\d]([a-z\d.-]{0,251}[a-z\d])?\/)?[a-z\d]([\w.-]{0,61}[a-z\d])?$/i,
        "must be an annotation key",
      ),
  )
  .optional();

const tokenAttributes = z
  .strictObject({
    serviceAccountTokenAudience: z.string().min(1, "must not be empty"),
    cacheType: z.enum(["Token", "ServiceAccount"]),
    requireServiceAccount: z.boolean(),
    requiredServiceAccountAnnotationKeys: annotationKeys,
    optionalServiceAccountAnnotationKeys: annotationKeys,
  })
  .check(({ value, issues }) => {
    const required = value.requiredServiceAccountAnnotationKeys ?? [];
    const repeated = firstRepeat([...required, ...(value.optionalServiceAccountAnnotationKeys ?? [])]);
    if (repeated !== undefined) {
      issues.push({ code: "custom", input: value, message: `lists the annotation key "${repeated}" twice` });
    }
    if (required.length > 0 && !value.requireServiceAccount) {
      const message = "must be true when there are requiredServiceAccountAnnotationKeys";
      issues.push({ code: "custom", input: value, path: ["requireServiceAccount"], message });
    }
  });

const plugin = z
  .strictObject({
    path: z.string().min(1, "must not be empty").describe("The plugin, relative to the working directory."),
    name: z.string().optional().describe("Its file name on the nodes. Defaults to the last part of path."),
    matchImages: z.array(pattern).min(1, "must list at least one pattern"),
    apiVersion: z.enum([PROTOCOL_V1, `${PROTOCOL_V1}beta1`, `${PROTOCOL_V1}alpha1`]).default(PROTOCOL_V1),
    defaultCacheDuration: z
      .string()
      .regex(DURATION, "must be a duration such as 0s, 90s or 1h30m")
      .default("1m"),
    args: z.array(argument).optional(),
    env: z
      .array(
        z.strictObject({ name: z.string().regex(/^[^=\0]+$/, "must be a variable's name"), value: argument }),
      )
      .optional(),
    tokenAttributes: tokenAttributes.optional(),
  })
  .check(({ value, issues }) => {
    if (value.path !== "" && !/^(?!\.\.?$)[^/\s\0]+$/.test(nameOf(value))) {
      const message = `"${nameOf(value)}" cannot name a plugin: set name to a file name without spaces`;
      issues.push({ code: "custom", input: value, path: ["name"], message });
    }
    if (value.tokenAttributes && value.apiVersion !== PROTOCOL_V1) {
      const message = `must be ${PROTOCOL_V1} when there are tokenAttributes`;
      issues.push({ code: "custom", input: value, path: ["apiVersion"], message });
    }
  });

export const schema = z
  .array(plugin)
  .check(({ value, issues }) => {
    const repeated = firstRepeat(value.map(nameOf));
    if (repeated === undefined) return;
    const message = `has two providers named "${repeated}": give each its own name`;
    issues.push({ code: "custom", input: value, message });
  })
  .describe("Kubelet image credential providers to install on every node.");

export type Plugin = z.output<typeof plugin>;
export type Settings = readonly Plugin[];

export function nameOf({
  name,
  path,
}: {
  readonly name?: string | undefined;
  readonly path: string;
}): string {
  return name ?? basename(path);
}

function firstRepeat(items: readonly string[]): string | undefined {
  return items.find((item, index) => items.indexOf(item) !== index);
}
