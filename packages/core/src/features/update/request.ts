// The config that an update's options ask for.
import { isRecord } from "../../base/records.ts";
import type { Config, NodeConfig, NodeRole } from "../../contract/config.ts";
import { nameNodes } from "../../contract/names.ts";
import type { ConfigSource } from "../../contract/operations.ts";
import type { Context } from "../../kernel/context/context.ts";
import { loadConfig } from "../../plan/config/load.ts";
import { configDocuments } from "../../plan/config/to-documents.ts";
import { configOfNode } from "../../plan/nodes.ts";
import { MAX_NODES } from "../../plan/yaml/limits.ts";
import { PRESENT_IMAGE, withoutName } from "./target.ts";
import type { UpdateOptions } from "./types.ts";

/** A name and images that the config leaves out are the cluster's. */
export function readWholeConfig(
  { scope: { addons }, cluster: { name }, emit }: Pick<Context, "scope" | "cluster" | "emit">,
  options: UpdateOptions & { readonly config: ConfigSource },
): Promise<Config> {
  return loadConfig({
    ...options,
    name: undefined,
    defaultName: name,
    defaultImage: PRESENT_IMAGE,
    addons,
    emit,
  });
}

/** Lays the options over the cluster's present config, and checks the result as a create would. */
export async function amendConfig(
  { scope }: Pick<Context, "scope">,
  present: Config,
  { image, workers, controlPlanes, extensions = {} }: UpdateOptions,
): Promise<Config> {
  const { addons } = present.extensions;
  const isNamed = (key: string): boolean => extensions[key] !== undefined;
  // A schema need not take its own output, so the settings of an addon that is not named are not checked again.
  const amended = Object.entries(addons).filter(([key]) => isRecord(extensions[key]));
  const kept = Object.entries(addons).filter(([key]) => !isNamed(key) || extensions[key] === true);
  const counted = withCount(withCount(present, "control-plane", controlPlanes), "worker", workers);
  const base = { ...counted, extensions: { ...counted.extensions, addons: Object.fromEntries(amended) } };
  const text = configDocuments(base)
    .map((document) => JSON.stringify(document))
    .join("\n---\n");

  const config = await loadConfig({
    config: { text, label: "the cluster's config" },
    image,
    workers,
    controlPlanes,
    extensions: Object.fromEntries(
      Object.entries(extensions).filter(([key]) => !kept.some(([each]) => each === key)),
    ),
    addons: scope.addons,
    // The create has given the warnings of what was there.
    emit: () => undefined,
  });
  const all = { ...Object.fromEntries(kept), ...config.extensions.addons };
  return { ...config, extensions: { ...config.extensions, addons: all } };
}

/** Further nodes are as `create node` makes them. A count that is not valid is left for the config's check. */
function withCount(config: Config, role: NodeRole, count: number | undefined): Config {
  if (count === undefined || !Number.isInteger(count) || count > MAX_NODES) return config;
  if (count < (role === "worker" ? 0 : 1)) return config;
  const { cluster, extensions } = config;
  const named = nameNodes(cluster.name, cluster.nodes);
  const ofRole = named.filter((node) => node.role === role);
  const dropped = ofRole.slice(count);
  const further = withoutName(configOfNode(cluster, { name: "", role }));
  const nodes = [
    ...named.filter((node) => !dropped.includes(node)).map(withoutName),
    ...Array.from({ length: count - ofRole.length }, (): NodeConfig => further),
  ];
  const resources = Object.entries(extensions.resources ?? {}).filter(
    ([key]) => !dropped.some(({ name }) => name === key),
  );
  return {
    cluster: { ...cluster, nodes },
    extensions: { ...extensions, resources: Object.fromEntries(resources) },
  };
}
