import { isList, isRecord } from "../../base/records.ts";
import type { Addon } from "../../contract/addon.ts";
import { addonJsonSchema } from "./addon-settings.ts";
import { type JsonSchema, record } from "./fields.ts";
import { CLUSTER_HEADER, EXTENSIONS_HEADER, type Header } from "./find-documents.ts";
import { ADDON_PACKAGES, clusterDocument, extensionShape } from "./schema.ts";

/** A JSON Schema (draft 7) that fits either document of a config. */
export function configSchema(addons: readonly Addon[]): object {
  const absent = [...ADDON_PACKAGES].map(
    ([key, name]) => [key, { description: `Needs the package ${name}.` }] as const,
  );
  const present = addons.map(
    (addon) => [addon.key, { anyOf: [{ const: false }, { $ref: `#/definitions/${addon.key}` }] }] as const,
  );
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "kindred config",
    oneOf: [{ $ref: "#/definitions/Cluster" }, { $ref: "#/definitions/Extensions" }],
    definitions: {
      Cluster: documentSchema(CLUSTER_HEADER, clusterDocument.schema),
      Extensions: documentSchema(EXTENSIONS_HEADER, record(extensionShape).schema, [...absent, ...present]),
      ...Object.fromEntries(
        addons.map((addon) => [addon.key, embed(addonJsonSchema(addon), `#/definitions/${addon.key}`)]),
      ),
    },
  };
}

function documentSchema(
  { kind, apiVersion }: Header,
  fields: JsonSchema,
  more: readonly (readonly [string, JsonSchema])[] = [],
): JsonSchema {
  const header = { kind: { const: kind }, apiVersion: { const: apiVersion } };
  const properties = { ...(fields.properties as JsonSchema), ...Object.fromEntries(more), ...header };
  return { ...fields, type: "object", required: Object.keys(header), properties };
}

/** A schema's references to itself must follow it to its place in ours. */
function embed(schema: unknown, base: string): unknown {
  if (isList(schema)) return schema.map((item) => embed(item, base));
  if (!isRecord(schema)) return schema;
  return Object.fromEntries(
    Object.entries(schema)
      .filter(([key]) => key !== "$schema")
      .map(([key, value]) => [
        key,
        key === "$ref" && typeof value === "string" ? value.replace(/^#/, base) : embed(value, base),
      ]),
  );
}
