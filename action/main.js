import { homedir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { defaultImage, expectedVersion } from "./images.js";
import * as inputs from "./inputs.js";
import { startPull } from "./pull.js";
import { checkRegistry, REGISTRY_CONFIG, startRegistry } from "./registry.js";
import { read, record, run, step } from "./runner.js";
import { exists, onCluster, saveState } from "./state.js";
import { installKindred, installKubectl, installKubectlOf } from "./tools.js";

await step(async () => {
  // Every input is read first, so that a wrong one fails at once.
  const flags = inputs.createFlags();
  const registry = inputs.registry();
  const kubectlVersion = inputs.kubectlVersion();
  const installOnly = inputs.flag("install_only");
  const image = defaultImage();
  for (const readLater of ["pull_early", "save_logs", "ignore_failed_clean"]) inputs.flag(readLater);
  if (process.platform === "win32") throw new Error("This Action needs a Linux or macOS runner.");

  startPull();
  const kindred = installKindred();
  if (kubectlVersion || installOnly) installKubectl(kubectlVersion || expectedVersion());
  if (inputs.text("provider")) record("GITHUB_ENV", { KINDRED_PROVIDER: inputs.text("provider") });
  // As with that release of kind, this also holds for the clusters of later steps, and a config's images win.
  if (image) record("GITHUB_ENV", { KINDRED_DEFAULT_IMAGE: image });
  if (image) process.env.KINDRED_DEFAULT_IMAGE = image;
  if (installOnly) return;

  const name = inputs.text("cluster_name") || "chart-testing";
  const cluster = { kindred, provider: providerOf(kindred), name, kubeconfig: inputs.path("kubeconfig") };
  // The post step deletes what it is told of, and that must never be someone else's.
  if (exists(cluster))
    throw new Error(`There is already a cluster named ${name}. Delete it, or set another cluster_name.`);
  if (registry) checkRegistry(cluster.provider, registry);

  saveState(cluster);
  const ownConfig = registry && !inputs.text("config");
  // --retain keeps the nodes of a failed create, for the post step to save their logs.
  const create = ["create", "cluster", "--retain", ...flags, ...(ownConfig ? ["--config=-"] : [])];
  run(onCluster(cluster, ...create), ownConfig ? REGISTRY_CONFIG : "");
  if (!kubectlVersion) installKubectlOf(cluster);
  record("GITHUB_OUTPUT", {
    cluster_name: name,
    context: `kind-${name}`,
    kubeconfig: cluster.kubeconfig || process.env.KUBECONFIG || join(homedir(), ".kube", "config"),
    provider: cluster.provider,
  });

  if (!registry) return;
  saveState({ ...cluster, registry: registry.name });
  record("GITHUB_OUTPUT", { LOCAL_REGISTRY: await startRegistry(cluster, registry) });
});

/** Settled once, so that later steps cannot send the post step to another engine. @param {string} kindred */
function providerOf(kindred) {
  const chosen = inputs.provider();
  if (chosen) return chosen;
  /** @type {{ name: string, usable: boolean, reason?: string }[]} */
  const providers = JSON.parse(read([kindred, "get", "providers", "--output=json"]));
  const first = providers.find(({ usable }) => usable);
  if (first) return first.name;
  const reasons = providers.map(({ name, reason }) => `\n  ${name}: ${reason}`).join("");
  throw new Error(`No container engine is usable. Start one in an earlier step.${reasons}`);
}
