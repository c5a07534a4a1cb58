import console from "node:console";
import { mkdtempSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";
import { uploadArtifact } from "./artifact.js";
import { flag, text } from "./inputs.js";
import { removeRegistry } from "./registry.js";
import { annotate, run, step, variable } from "./runner.js";
import { exists, onCluster, savedState } from "./state.js";

await step(async () => {
  const cluster = savedState();
  if (!cluster) return;
  const { provider, kubeconfig, registry } = cluster;
  if (text("job_status") !== "success" && flag("save_logs"))
    await attempt("warning", "The logs were not saved", () => saveLogs(cluster));

  const level = flag("ignore_failed_clean") ? "warning" : "error";
  // The registry goes first, as it would keep the cluster's network in use.
  if (registry)
    await attempt(level, "The registry was not removed", () => removeRegistry(provider, registry));
  const deletion = onCluster(cluster, "delete", "cluster", `--kubeconfig=${kubeconfig}`);
  await attempt(level, "The cluster was not deleted", () => run(deletion));
});

/** @param {import("./state.js").State} cluster */
async function saveLogs(cluster) {
  if (!exists(cluster)) return;
  // The random end keeps the artifacts of a matrix's jobs apart.
  const directory = mkdtempSync(join(variable("RUNNER_TEMP"), `kindred-logs-${cluster.name}-`));
  await attempt("warning", "Some logs are missing", () =>
    run(onCluster(cluster, "export", "logs", directory)),
  );
  uploadArtifact(directory);
  console.log(`Saved the logs as the artifact ${basename(directory)}`);
}

/** One failure must not stop the rest. @param {"warning" | "error"} level @param {string} outcome @param {() => unknown} work */
async function attempt(level, outcome, work) {
  try {
    await work();
  } catch (error) {
    annotate(level, `${outcome}: ${error instanceof Error ? error.message : error}`);
    if (level === "error") process.exitCode = 1;
  }
}
