import type { Check } from "../../contract/operations.ts";
import { describePort, forwardsPorts, portFailure } from "../../parts/host/port-forwarding.ts";
import { traceOpening } from "../ports/confirm.ts";
import type { Opening } from "../ports/list.ts";
import type { Owner } from "../ports/publishers.ts";
import type { Patience } from "./patience.ts";

/** A port that has only just been published is not yet a fault. */
const LATE_MS = 4000;

/** Says something only of ports that do not lead into the cluster. The API, nodes and the cloud provider have checks of their own. */
export async function checkOpenings(
  owner: Owner,
  openings: readonly Opening[],
  patience: Patience,
): Promise<Check[]> {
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
    const reply = await patience.ask((signal) => traceOpening({ ...owner, signal }, opening, LATE_MS));
    if (!("answer" in reply) || reply.answer === "container") return [];
    const { message, remedy } = portFailure(port, reply.answer);
    return fault(message, remedy);
  };
  return (await Promise.all(others.map(check))).flat();
}
