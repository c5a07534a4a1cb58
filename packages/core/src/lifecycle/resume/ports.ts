import { messageOf } from "../../base/errors.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import type { NodeHandle } from "../../parts/node/handle.ts";
import type { Call } from "../frame/call.ts";
import { describePort, listPublishers, type Publisher, startPublisher } from "../ports/publishers.ts";

/** Opens the added ports of nodes that have booted. One that has been taken meanwhile only draws a warning. */
export async function resumePorts(call: Call, nodes: readonly NodeHandle[]): Promise<void> {
  const resume = async (publisher: Publisher, signal: AbortSignal): Promise<void> => {
    const node = nodes.find(({ name }) => name === publisher.port.node);
    await (node && startPublisher({ ...call, signal }, publisher, node))?.catch((error: unknown) => {
      signal.throwIfAborted();
      call.emit({
        type: "warning",
        message: `Port ${describePort(publisher.port)} could not be opened: ${messageOf(error)}`,
        remedy: `Once it is free, run \`kindred start cluster --name ${call.cluster.name}\`.`,
      });
    });
  };
  await mapConcurrently(await listPublishers(call), resume, { signal: call.signal, limit: 4 });
}
