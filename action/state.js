// What the main step has made, for the post step to remove. Each part is saved before it is made.
import process from "node:process";
import { read, record } from "./runner.js";

/** @typedef {{ kindred: string, provider: string, name: string, kubeconfig: string, registry?: string }} State */

/** @param {State} state */
export function saveState(state) {
  record("GITHUB_STATE", { cluster: JSON.stringify(state) });
}

/** @returns {State | undefined} */
export function savedState() {
  return process.env.STATE_cluster ? JSON.parse(process.env.STATE_cluster) : undefined;
}

/** The command line that runs kindred on the cluster. @param {State} state @param {string[]} args */
export function onCluster({ kindred, provider, name }, ...args) {
  return [kindred, ...args, `--provider=${provider}`, `--name=${name}`];
}

/** @param {State} state @returns {boolean} */
export function exists(state) {
  return JSON.parse(read(onCluster(state, "get", "nodes", "--output=json"))).length > 0;
}
