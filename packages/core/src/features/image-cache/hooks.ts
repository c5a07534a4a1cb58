import type { Hooks } from "../../kernel/context/context.ts";
import { SHARED_LAYERS_LABEL } from "../../kernel/images/linked-var.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";

const usesCache = ({ container }: NodeHandle): boolean => SHARED_LAYERS_LABEL in container.labels;

export const imageCacheHooks: Hooks = {
  async editNewNode(run, spec, record) {
    if (!record.config.extensions.imageCache) return spec;
    return (await import("./nodes.ts")).withImageCache(run, spec, record);
  },

  async nodesAdded(run, { nodes, record }) {
    const users = nodes.filter(usesCache);
    if (users.length > 0 && record) await (await import("./nodes.ts")).remakeIfRefused(run, users, record);
  },

  async nodesStarting(run, nodes) {
    const users = nodes.filter((node) => usesCache(node) && !node.container.running);
    if (users.length > 0) await (await import("./nodes.ts")).remakeIfDamaged(run, users);
  },
};
