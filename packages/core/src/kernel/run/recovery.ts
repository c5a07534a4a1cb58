// What a call does about the claims of calls that were killed.
import { KindredError } from "../../base/errors.ts";
import { sleep } from "../../base/wait.ts";
import { listContainers } from "../cluster/members.ts";
import { listSetAside } from "../cluster/set-aside.ts";
import type { Context } from "../context/context.ts";
import { discardNodes } from "../membership/membership.ts";
import { callOffShutdown } from "../power/stop-nodes.ts";
import { createdBy, undoNewCluster } from "../provision/containers.ts";
import { removeContainers, removeStrayVolumes } from "../provision/teardown.ts";
import { settleFormerNodes } from "../remake/former.ts";
import { type CommandName, removeClaim, type StoredClaim } from "./lock/claims.ts";
import { putBackReplaced, removeReplaced } from "./replaced.ts";

/** For about 20 seconds. The request may never have reached the engine. */
const LOOKS = { count: 100, intervalMs: 200 };
const ADDING_NODES: readonly CommandName[] = ["create node", "update cluster"];

/**
 * Clears what killed calls left half made. Whatever else they were doing is finished by repeating it. Resolves
 * with the claims that are to be removed only once this call has succeeded.
 */
export async function recover(
  context: Context,
  command: CommandName,
  dead: readonly StoredClaim[],
): Promise<StoredClaim[]> {
  for (const claim of dead) await awaitRequestedContainers(context, claim);
  // A delete removes it all anyway. If it is killed in turn, these claims must still tell what is half made.
  if (command === "delete cluster") return [...dead];
  await settleReplaced(context, dead);
  const isOfCompleteCluster = ({ command, stage }: StoredClaim): boolean =>
    command === "create cluster" && stage === "whole";
  for (const claim of dead) if (!isOfCompleteCluster(claim)) await clearAfter(context, command, claim);
  return dead.filter(isOfCompleteCluster);
}

async function clearAfter(context: Context, command: CommandName, claim: StoredClaim): Promise<void> {
  const { provider, cluster } = context;
  const callId = claim.call;
  const made = claim.stage === "making" ? await createdBy({ provider, callId }) : [];
  const wasCreate = claim.command === "create cluster";
  if (wasCreate && made.length > 0 && command !== "create cluster") {
    if (command === "stop cluster") return;
    throw new KindredError("NOT_INITIALISED", `the create of cluster "${cluster.name}" was cut short`, {
      remedy: "Run `kindred create cluster` again, which clears it first, or delete it.",
    });
  }
  if (made.length > 0)
    context.emit({
      type: "info",
      message: `Clearing what an interrupted \`kindred ${claim.command}\` left ...`,
    });
  if (wasCreate) await undoNewCluster(context, { callId });
  else if (ADDING_NODES.includes(claim.command) && made.length > 0) await discardNodes(context, callId);
  else await removeContainers(provider, made, context);
  if (!wasCreate) await settleFormerNodes(context);
  // A stop, like a restore that replaces, first stops the kubelets.
  if ((wasCreate || claim.command.startsWith("stop ")) && command !== "stop cluster")
    await wakeKubelets(context);
  if (claim.stage === "making") await removeStrayVolumes(provider, callId, context);
  await removeClaim(provider, claim);
}

/** A cluster that a killed restore had set aside comes back, unless the restored one was complete. */
async function settleReplaced(context: Context, dead: readonly StoredClaim[]): Promise<void> {
  const creates = dead.filter(({ command }) => command === "create cluster");
  if (creates.length === 0) return;
  if ((await listSetAside(context.provider, context.cluster.name, context)).length === 0) return;
  const unfinished = creates.find(({ stage }) => stage === "making");
  if (!unfinished) return removeReplaced(context);
  context.emit({
    type: "info",
    message: "Bringing back the cluster that an unfinished restore was to replace ...",
  });
  await putBackReplaced(context, unfinished.call);
}

async function wakeKubelets(context: Context): Promise<void> {
  for (const node of await listContainers(context.provider, context.cluster.name, context))
    if (node.running && node.role !== "external-load-balancer") await callOffShutdown(node);
}

/** An engine goes on creating a container for a caller that has died, and lists it only when it is done. */
async function awaitRequestedContainers(context: Context, { asked, command }: StoredClaim): Promise<void> {
  if (!asked) return;
  const names = asked.split(" ");
  for (let look = 0; look < LOOKS.count; look++) {
    if ((await context.provider.containers.inspect(names, context)).length === names.length) return;
    if (look === 0) {
      const message = `Waiting for the engine to finish what an interrupted \`kindred ${command}\` began ...`;
      context.emit({ type: "info", message });
    }
    await sleep(LOOKS.intervalMs, context);
  }
}
