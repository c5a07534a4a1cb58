import { z } from "zod";
import { parseUpstream } from "./upstream.ts";

const DEFAULT_PORT = 5001;
/** bcrypt ignores whatever follows. */
const MAX_PASSWORD_BYTES = 72;

const auth = z.strictObject({
  username: z.string().regex(/^[^\s:#][^\s:]*$/, 'must be one word, without ":" or a leading "#"'),
  password: z
    .string()
    .min(1, "must not be empty")
    .refine((password) => Buffer.byteLength(password) <= MAX_PASSWORD_BYTES, {
      error: `must be at most ${MAX_PASSWORD_BYTES} bytes long`,
    }),
});

const mirror = z.string().refine((text) => parseUpstream(text) !== undefined, {
  error: "must name a registry with no path or login, such as docker.io or http://registry.example:5000",
});

const options = z
  .strictObject({
    port: z.int().min(1).max(65535).default(DEFAULT_PORT).describe("The port on loopback."),
    auth: auth.optional().describe("The login that pushes and pulls must present."),
    mirrors: z.array(mirror).default([]).describe("Registries to keep a pull-through cache of."),
  })
  .check(({ value, issues }) => {
    const hosts = new Set([`localhost:${value.port}`]);
    value.mirrors.forEach((text, index) => {
      const host = parseUpstream(text)?.host;
      if (host === undefined) return;
      const complain = (message: string): void => {
        issues.push({ code: "custom", input: text, path: ["mirrors", index], message });
      };
      if (/^(localhost|127\.[\d.]+)(:|$)/.test(host)) complain("is on loopback, which a cache cannot reach");
      else if (hosts.has(host)) complain(`repeats ${host}`);
      hosts.add(host);
    });
  });

export const schema = z
  .union([z.boolean(), z.looseObject({})], { error: "must be true, false or a mapping" })
  .transform((value) => (typeof value === "boolean" ? {} : value))
  .pipe(options)
  // A union would bury the complaint about a single key, so editors are told of the keys separately.
  .meta({
    description: "A local image registry, shared by clusters.",
    anyOf: [{ type: "boolean" }, z.toJSONSchema(options, { io: "input", target: "openapi-3.0" })],
  });

export type Settings = z.output<typeof options>;
export type Login = z.output<typeof auth>;
