// Scripts in the place of the engine and of kindred, for the Action's pre and post steps.
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { acceptArtifacts, startJob } from "./runner.ts";

/** A program that notes its arguments, and then runs the script. */
export function standIn(root, name, script) {
  const directory = mkdtempSync(join(root, "bin-"));
  const path = join(directory, name);
  writeFileSync(path, `#!/bin/sh\necho "$*" >>"$0.calls"\n${script}\n`, { mode: 0o755 });
  const calls = () => (existsSync(`${path}.calls`) ? readFileSync(`${path}.calls`, "utf8") : "");
  return { path, calls, PATH: [directory, process.env.PATH].join(delimiter) };
}

const KINDRED = `case $1 in
  get) echo '[{}]' ;;
  export) mkdir "$3/node" && echo "a log" >"$3/node/kubelet.log" ;;
esac`;

/** Runs the post step of a job that has failed. */
export async function postAfterFailure(site, inputs, env) {
  const [kindred, artifacts] = [standIn(site.directory, "kindred", KINDRED), acceptArtifacts(site)];
  const state = { kindred: kindred.path, provider: "docker", name: "ci", kubeconfig: "" };
  const job = startJob(site.directory, site, inputs, { ...env, STATE_cluster: JSON.stringify(state) });
  return { ...(await job.post("failure")), artifacts, calls: kindred.calls() };
}
