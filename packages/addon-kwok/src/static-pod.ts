// An API-only cluster has no Node for a Deployment, but its kubelet still runs static pods.
import type { Cancel, ClusterAccess, Node } from "@kindred/core";
import { ignoring, KindredError } from "@kindred/core/provider";
import { comesTrue, type Connection } from "./api.ts";
import { cannotPull, installStages } from "./controller.ts";
import { CONTROLLER, controllerStaticPod, DEFAULT_IMAGE } from "./manifests.ts";
import { STAGE_DEFINITION, STAGE_GROUP } from "./stages.ts";

const MANIFEST = `/etc/kubernetes/manifests/${CONTROLLER.name}.json`;
const DEFINITION_PATH = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${STAGE_DEFINITION.metadata.name}`;
export const SEE_EXPORTED_LOGS = `See the log of ${CONTROLLER.name}, which "kindred export logs" saves.`;

/** The container that runs the static pod, if the cluster is API-only. */
export async function staticPodHost(cluster: ClusterAccess, { signal }: Cancel): Promise<Node | undefined> {
  const config = await cluster.config({ signal });
  return config?.extensions.apiOnly ? (await cluster.internalNodes({ signal }))[0] : undefined;
}

/** As `ensureController`. */
export async function ensureStaticPod(
  connection: Connection,
  node: Node,
  image: string | undefined,
): Promise<void> {
  const { signal } = connection;
  const current = await readManifest(node, connection);
  const wanted = image ?? (current && imageIn(current)) ?? DEFAULT_IMAGE;
  await requireImage(node, wanted, connection);
  // A rewind may take the stages away and leave the pod. New stages give it another manifest, which starts it afresh.
  const content = JSON.stringify(controllerStaticPod(wanted, await ensureStages(connection)));
  // A controller that is on its way out must get no new node, or its successor would wait out the lease.
  const outgoing = content === current ? [] : await runningContainers(node, connection);
  if (content !== current) await node.writeFiles([{ path: MANIFEST, content, mode: 0o600 }], { signal });
  const runs = async (): Promise<boolean> =>
    (await runningContainers(node, connection)).some((id) => !outgoing.includes(id));
  if (await comesTrue(runs, { signal, limitMs: 90_000 })) return;
  throw new KindredError("KWOK_UNAVAILABLE", "The kwok controller did not start", {
    remedy: SEE_EXPORTED_LOGS,
  });
}

export async function readManifest(node: Node, { signal }: Cancel): Promise<string | undefined> {
  return (await node.readFile(MANIFEST, { signal }).catch(ignoring("NOT_FOUND")))?.toString();
}

export async function runningContainers(node: Node, { signal }: Cancel): Promise<string[]> {
  const argv = ["crictl", "ps", "--quiet", "--name", `^${CONTROLLER.name}$`];
  return (await node.run({ argv }, { signal })).split("\n").filter(Boolean);
}

/** A file that a killed command left half written has none. */
function imageIn(manifest: string): string | undefined {
  return /"image":"([^"]+)"/.exec(manifest)?.[1];
}

/** Resolves with the UID of their definition. */
async function ensureStages(connection: Connection): Promise<string> {
  const { api, signal } = connection;
  const path = `/apis/${STAGE_GROUP}/v1alpha1/stages?limit=1`;
  const stages = (await api.request({ path }, { signal }).catch(ignoring("NOT_FOUND"))) as
    { items: unknown[] } | undefined;
  if (!stages?.items.length) await installStages(connection);
  const definition = await api.request({ path: DEFINITION_PATH }, { signal });
  return (definition as { metadata: { uid: string } }).metadata.uid;
}

/** The kubelet would pull it too, but it has no API in which to say why it cannot. */
async function requireImage(node: Node, image: string, { signal }: Cancel): Promise<void> {
  if ((await node.exec({ argv: ["crictl", "inspecti", "--quiet", "--", image] }, { signal })).exitCode === 0)
    return;
  const { exitCode, stderr } = await node.exec({ argv: ["crictl", "pull", "--", image] }, { signal });
  if (exitCode !== 0) throw cannotPull(image, stderr.trim().split("\n").at(-1) ?? "");
}
