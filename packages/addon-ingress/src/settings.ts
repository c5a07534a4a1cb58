import { z } from "zod";

const DEFAULT_IMAGE = "docker.io/library/traefik:v3.7.1";

const port = z.int().min(1).max(65535).optional();

const options = z.strictObject({
  httpPort: port.describe("The port on loopback for HTTP: 80, or 8080 on a rootless engine."),
  httpsPort: port.describe("The port on loopback for HTTPS: 443, or 8443 on a rootless engine."),
  gatewayApi: z.boolean().default(true).describe("Install the Gateway API's CRDs, and serve its routes."),
  gatewayApiCrds: z
    .string()
    .min(1, "must not be empty")
    .optional()
    .describe("A file or URL with a copy of the Gateway API's standard-install.yaml."),
  image: z.string().min(1, "must not be empty").default(DEFAULT_IMAGE).describe("An image of Traefik 3.7."),
});

export const schema = z
  .union([z.boolean(), z.looseObject({})], { error: "must be true, false or a mapping" })
  .transform((value) => (typeof value === "boolean" ? {} : value))
  .pipe(options)
  // A union would bury the complaint about a single key, so editors are told of the keys separately.
  .meta({
    description: "Ingress and Gateway API on the host's loopback.",
    anyOf: [{ type: "boolean" }, z.toJSONSchema(options, { io: "input", target: "openapi-3.0" })],
  });

export type Settings = z.output<typeof options>;
