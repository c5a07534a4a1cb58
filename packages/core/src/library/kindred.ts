import { KindredError } from "../base/errors.ts";
import { emitterOf } from "../base/events.ts";
import type { Config } from "../contract/config.ts";
import { CALL_LABEL, CLUSTER_LABEL, DEFAULT_CLUSTER_NAME } from "../contract/names.ts";
import type { KubeconfigOptions } from "../contract/operations.ts";
import type { Scope } from "../kernel/context/context.ts";
import { listClusters } from "../kernel/cluster/discovery.ts";
import { chooseProvider } from "../kernel/plugins/providers.ts";
import { withChosenImage } from "../plan/published-images.ts";
import type { Cluster, Kindred, KindredOptions } from "./api.ts";
import { clusterHandle } from "./cluster.ts";

/** The library's entry. It prints nothing, never exits the process, and reads no `KIND_*` variable. */
export function createKindred(options: KindredOptions = {}): Kindred {
  const scope = scopeOf(options);
  const { addons } = scope;
  const cluster = (name = DEFAULT_CLUSTER_NAME): Cluster => clusterHandle(scope, name);
  const configOfSnapshot = async (name: string): Promise<Config> => {
    const { openSnapshot } = await import("../features/snapshots/store/store.ts");
    return (await openSnapshot(scope.env, name)).manifest.record.config;
  };

  const kindred: Kindred = {
    doctor: async (options = {}) =>
      (await import("../features/status/doctor.ts")).doctor(scope, options, cluster),
    snapshots: async () => (await import("../features/snapshots/store/store.ts")).listSnapshots(scope.env),
    deleteSnapshot: async (name) =>
      (await import("../features/snapshots/store/store.ts")).deleteSnapshot(scope.env, name),
    imageCaches: async (options = {}) =>
      (await import("../features/image-cache/commands.ts")).listImageCaches(scope, options),
    deleteImageCache: async (name, options = {}) =>
      (await import("../features/image-cache/commands.ts")).deleteImageCache(scope, name, options),
    provider: (options) => scope.provider(options),
    cluster,
    async list(options = {}) {
      const provider = await scope.provider(options);
      const clusters = await listClusters(provider, options);
      return options.details
        ? (await import("../kernel/cluster/details.ts")).withDetails(provider, clusters, options)
        : clusters;
    },
    async create(given = {}) {
      const options = withChosenImage(given);
      const { fromSnapshot, replace, ifMissing } = options;
      if (replace && (fromSnapshot === undefined || ifMissing)) {
        const problem = ifMissing
          ? "cannot go with --if-missing, which never deletes"
          : "needs --from-snapshot";
        throw new KindredError("INVALID_ARGUMENT", `--replace ${problem}`);
      }
      if (ifMissing) {
        const { createIfMissing } = await import("../kernel/commands/create-if-missing.ts");
        return inKubeconfig(await createIfMissing({ ...kindred, configOfSnapshot }, scope, options), options);
      }
      const call = { ...options, callId: crypto.randomUUID() };
      if (fromSnapshot !== undefined) {
        const { restoreCluster } = await import("../features/snapshots/restore/restore.ts");
        return madeBy(await restoreCluster(scope, { ...call, fromSnapshot }, cluster), call);
      }
      const { createCluster } = await import("../kernel/commands/create/create.ts");
      return madeBy(await createCluster(scope, call, cluster), call);
    },
    resolveConfig: async (options = {}) =>
      (await import("../plan/config/load.ts")).loadConfig({ ...options, addons, emit: emitterOf(options) }),
    async renderConfig(options = {}) {
      const { renderConfig } = await import("../plan/kubeadm/render.ts");
      const config = await kindred.resolveConfig(options);
      return renderConfig(config, { ...options, addons, emit: emitterOf(options) });
    },
    buildNodeImage: async (options = {}) =>
      (await import("../features/build/build.ts")).buildNodeImage(scope, options),
    async neededImages(options = {}) {
      const { neededImages } = await import("../plan/addons.ts");
      const config = await kindred.resolveConfig(options);
      return neededImages(addons, config, await (await scope.provider(options)).info(options));
    },
    async configSchema() {
      const { configSchema } = await import("../plan/config/json-schema.ts");
      return configSchema(addons);
    },
  };
  return kindred;
}

/** A created cluster takes its entries out of the same kubeconfig that it put them in. */
function inKubeconfig(cluster: Cluster, { kubeconfig }: KubeconfigOptions): Cluster {
  return { ...cluster, delete: (options) => cluster.delete({ kubeconfig, ...options }) };
}

/** The end of a scope deletes the cluster that this call made, but not one that has taken its name since. */
function madeBy(made: Cluster, options: KubeconfigOptions & { readonly callId: string }): Cluster {
  const cluster = inKubeconfig(made, options);
  const dispose = async (): Promise<void> => {
    const nodes = await (await cluster.provider()).containers.list({ [CLUSTER_LABEL]: cluster.name }, {});
    if (nodes.length === 0 || nodes.some(({ labels }) => labels[CALL_LABEL] === options.callId))
      await cluster.delete();
  };
  return { ...cluster, [Symbol.asyncDispose]: dispose };
}

function scopeOf({ provider, addons = [], env = process.env }: KindredOptions): Scope {
  const name = typeof provider === "string" ? provider : undefined;
  let chosen = typeof provider === "string" ? undefined : provider;
  return {
    addons,
    env,
    features: async () => (await import("./features.ts")).FEATURES,
    async provider({ signal, onEvent } = {}) {
      // A failed or cancelled detection is not remembered, so a later call tries again.
      const found = chosen ?? (await chooseProvider({ name, env, signal, onEvent }));
      return (chosen ??= found);
    },
  };
}
