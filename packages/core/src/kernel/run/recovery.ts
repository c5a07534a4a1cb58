import { KindredError } from "../../base/errors.ts";
import { sleep } from "../../base/wait.ts";
import { listContainers } from "../cluster/members.ts";
import { listSetAside } from "../cluster/set-aside.ts";
import { type CommandName, removeClaim, type StoredClaim } from "./lock/claims.ts";
import { callOffShutdown } from "../node/shutdown.ts";
import { discardNodes } from "../membership/discard.ts";
import { createdBy } from "../provision/placement.ts";
import { undoNewCluster } from "../provision/undo.ts";
import { removeContainers } from "../provision/teardown.ts";
import type { Run } from "../context/context.ts";
import { type Call, callOf } from "./call.ts";
import { putBackReplaced, removeReplaced } from "./replaced.ts";

/** For about 20 seconds. The request may never have reached the engine. */
const LOOKS = { count: 100, intervalMs: 200 };

/**
 * Clears what killed calls left half made. Whatever else they were doing is finished by repeating it. Resolves
 * with the claims that are to be removed only once this call has succeeded.
 */
export async function recover(
  run: Run,
  command: CommandName,
  dead: readonly StoredClaim[],
): Promise<StoredClaim[]> {
  const call = callOf(run);
  const unresolved: StoredClaim[] = [];
  for (const claim of dead) await awaitAsked(call, claim);
  if (command !== "delete cluster") await settleReplaced(call, dead);
  for (const claim of dead) {
    const killed = { ...call, callId: claim.call };
    const made = claim.stage === "making" ? await createdBy(killed) : [];
    const isCreate = claim.command === "create cluster";
    // A delete removes it all anyway. If it is killed in turn, these claims must still tell what is half made.
    if (command === "delete cluster" || (isCreate && claim.stage === "whole")) {
      unresolved.push(claim);
      continue;
    }
    if (isCreate && made.length > 0 && command !== "create cluster") {
      if (command === "stop cluster") continue;
      throw new KindredError(
        "NOT_INITIALISED",
        `the create of cluster "${call.cluster.name}" was cut short`,
        {
          remedy: "Run `kindred create cluster` again, which clears it first, or delete it.",
        },
      );
    }
    if (made.length > 0)
      call.emit({
        type: "info",
        message: `Clearing what an interrupted \`kindred ${claim.command}\` left ...`,
      });
    if (isCreate) await undoNewCluster(killed);
    else if (claim.command === "create node" && made.length > 0) await discardNodes(killed);
    else await removeContainers(call.provider, made, call);
    // A stop, like a restore that replaces, first stops the kubelets.
    if ((isCreate || claim.command.startsWith("stop ")) && command !== "stop cluster")
      await wakeKubelets(call);
    await removeClaim(call.provider, claim);
  }
  return unresolved;
}

/** A cluster that a killed restore had set aside comes back, unless the restored one was whole. */
async function settleReplaced(call: Call, dead: readonly StoredClaim[]): Promise<void> {
  const creates = dead.filter(({ command }) => command === "create cluster");
  if (creates.length === 0 || (await listSetAside(call.provider, call.cluster.name, call)).length === 0)
    return;
  const unfinished = creates.find(({ stage }) => stage === "making");
  if (!unfinished) return removeReplaced(call);
  call.emit({
    type: "info",
    message: "Bringing back the cluster that an unfinished restore was to replace ...",
  });
  await putBackReplaced({ ...call, callId: unfinished.call });
}

async function wakeKubelets(call: Call): Promise<void> {
  for (const node of await listContainers(call.provider, call.cluster.name, call))
    if (node.running && node.role !== "external-load-balancer") await callOffShutdown(node);
}

/** An engine goes on creating a container for a caller that has died, and lists it only when it is done. */
async function awaitAsked(killed: Call, { asked, command }: StoredClaim): Promise<void> {
  if (!asked) return;
  const names = asked.split(" ");
  for (let look = 0; look < LOOKS.count; look++) {
    if ((await killed.provider.containers.inspect(names, killed)).length === names.length) return;
    if (look === 0) {
      const message = `Waiting for the engine to finish what an interrupted \`kindred ${command}\` began ...`;
      killed.emit({ type: "info", message });
    }
    await sleep(LOOKS.intervalMs, killed);
  }
}
