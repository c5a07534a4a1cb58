import console from "node:console";
import { clearTimeout, setTimeout } from "node:timers";
import {
  CustomObjectsApi,
  KubeConfig,
  KubernetesObjectApi,
  makeInformer,
  PatchStrategy,
} from "@kubernetes/client-node";

/** Gives each Team a namespace with a quota of pods. Resolves with a function that stops it. */
export async function startOperator() {
  const config = new KubeConfig();
  config.loadFromDefault();
  const objects = KubernetesObjectApi.makeApiClient(config);
  const apply = (object) =>
    objects.patch(object, undefined, undefined, "teams", true, PatchStrategy.ServerSideApply);

  async function reconcile({ metadata: { name, uid }, spec }) {
    const namespace = `team-${name}`;
    const ownerReferences = [{ apiVersion: "example.com/v1", kind: "Team", name, uid }];
    await apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace, ownerReferences } });
    const quota = { metadata: { name: "team", namespace }, spec: { hard: { pods: String(spec.pods) } } };
    await apply({ apiVersion: "v1", kind: "ResourceQuota", ...quota });
  }

  const teams = { group: "example.com", version: "v1", plural: "teams" };
  const list = () => config.makeApiClient(CustomObjectsApi).listClusterCustomObject(teams);
  const informer = makeInformer(config, "/apis/example.com/v1/teams", list);
  let work = Promise.resolve();
  const enqueue = (team) => (work = work.then(() => reconcile(team)).catch(console.error));
  informer.on("add", enqueue);
  informer.on("update", enqueue);
  // An informer ends at its first error, unless it is started again.
  let retry;
  let stopped = false;
  informer.on("error", (error) => {
    if (stopped) return;
    console.error(`Watching Teams again after: ${error.message}`);
    retry = setTimeout(() => informer.start(), 500);
  });
  await informer.start();
  return async () => {
    stopped = true;
    clearTimeout(retry);
    await informer.stop();
    await work;
  };
}
