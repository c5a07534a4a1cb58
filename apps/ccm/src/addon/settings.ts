// Checked by hand: a schema library would be most of what the CLI has to load for this addon.
import { isIPv4 } from "node:net";
import type { Addon } from "@kindred/core";

export type Settings =
  true | { readonly publishPorts?: boolean; readonly listenAddress?: string; readonly image?: string };

const JSON_SCHEMA = {
  description: "Gives LoadBalancer Services an address.",
  anyOf: [
    { const: true },
    {
      type: "object",
      additionalProperties: false,
      properties: {
        publishPorts: { type: "boolean", description: "Publishes every Service's ports on the host." },
        listenAddress: {
          type: "string",
          format: "ipv4",
          description: "The address that ports are published on.",
        },
        image: { type: "string", description: "The image of load balancers. Defaults to the node image." },
      },
    },
  ],
};

export const schema: Addon<Settings>["schema"] = {
  "~standard": {
    version: 1,
    vendor: "kindred",
    jsonSchema: { input: () => JSON_SCHEMA, output: () => JSON_SCHEMA },
    validate(value) {
      if (value === true) return { value };
      if (typeof value !== "object" || value === null || Array.isArray(value)) {
        return {
          issues: [{ message: "must be true, false, or a mapping of publishPorts, listenAddress and image" }],
        };
      }
      const issues = Object.entries(value).flatMap(([key, field]) => {
        const message = faultOf(key, field);
        return message === undefined ? [] : { message, path: [key] };
      });
      return issues.length > 0 ? { issues } : { value };
    },
  },
};

function faultOf(key: string, value: unknown): string | undefined {
  if (key === "publishPorts") return typeof value === "boolean" ? undefined : "must be true or false";
  if (key === "image") {
    return typeof value === "string" && /^\w[\w.:/@-]*$/.test(value) ? undefined : "must be an image's name";
  }
  if (key !== "listenAddress") return "is not a setting; there are publishPorts, listenAddress and image";
  return typeof value === "string" && isIPv4(value) ? undefined : "must be an IPv4 address, such as 0.0.0.0";
}
