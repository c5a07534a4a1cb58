import type { Check } from "../../contract/operations.ts";
import type { PublishedPort } from "../../contract/ports.ts";
import type { Members } from "../../kernel/cluster/members.ts";
import { describePort, forwardsPorts, portFailure } from "../../kernel/host/port-forwarding.ts";
import { traceOpening } from "../../kernel/provision/confirm-ports.ts";
import { listOpenings, type Opening } from "../../kernel/provision/openings.ts";
import { Context, type ContextParts } from "../../kernel/context/context.ts";
import type { Patience } from "./patience.ts";

/** A port that has only just been published is not yet a fault. */
const LATE_MS = 4000;

/** Only a port that does not lead into the cluster gets a check. The API, nodes and the cloud provider have their own. */
export async function lookAtPorts(
  parts: ContextParts,
  members: Members,
  patience: Patience,
): Promise<{ published: PublishedPort[]; checks: Check[] }> {
  const owner = new Context(parts);
  const openings = await listOpenings(owner, members);
  const others = openings.filter(({ port }) => port.origin !== "api");
  const isForwarded = others.length > 0 && forwardsPorts(await owner.provider.info(owner));
  const check = async (opening: Opening): Promise<Check[]> => {
    const { port, container } = opening;
    const fault = (message: string, remedy = ""): Check[] => [
      { id: "ports", status: "failed", message, remedy },
    ];
    if (!container.running || container.paused) {
      if (port.origin !== "added") return [];
      return fault(
        `Port ${describePort(port)} is closed`,
        `kindred start cluster --name ${owner.cluster.name}`,
      );
    }
    if (!isForwarded) return [];
    const reply = await patience.ask((signal) => traceOpening(owner.until(signal), opening, LATE_MS));
    if (!("answer" in reply) || reply.answer === "container") return [];
    const { message, remedy } = portFailure(port, reply.answer);
    return fault(message, remedy);
  };
  return {
    published: openings.map(({ port }) => port),
    checks: (await Promise.all(others.map(check))).flat(),
  };
}
