import { isIP } from "node:net";
import { z } from "zod";

const DEFAULT_IMAGE = "docker.io/library/traefik:v3.7.1";

const port = z.int().min(0).max(65535).optional();
const path = z.string().min(1, "must not be empty");
const domain = z
  .string()
  .max(253)
  .regex(
    /^(\*?\.)?([a-zA-Z0-9-]+\.)*[a-zA-Z][a-zA-Z0-9-]*$/,
    "must be a domain, such as test or dev.example.com",
  )
  .overwrite((name) => name.replace(/^\*?\./, "").toLowerCase());

const options = z.strictObject({
  httpPort: port.describe("The host's port for HTTP: 80, or 8080 where that is closed. 0 picks a free one."),
  httpsPort: port.describe(
    "The host's port for HTTPS: 443, or 8443 where that is closed. 0 picks a free one.",
  ),
  listenAddress: z
    .string()
    .refine(
      (address) => isIP(address) !== 0 && !address.includes("%"),
      "must be an IP address, such as 0.0.0.0",
    )
    .optional()
    .describe("The address that the two ports are opened on. By default, loopback."),
  domains: z
    .array(domain)
    .max(100)
    .optional()
    .describe("Domains beside localhost whose hosts get a certificate."),
  ca: z
    .strictObject({ certificate: path, key: path })
    .optional()
    .describe("The PEM files of your own CA, which then signs the ingress's certificate."),
  gatewayApi: z.boolean().default(true).describe("Install the Gateway API's CRDs, and serve its routes."),
  gatewayApiCrds: path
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
