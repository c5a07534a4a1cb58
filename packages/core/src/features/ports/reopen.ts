import { KindredError, messageOf } from "../../base/errors.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { isSetAside } from "../../kernel/cluster/set-aside.ts";
import type { Call } from "../../kernel/run/call.ts";
import { describePort, listPublishers, type Publisher, startPublisher } from "./publishers.ts";

/** Opens the added ports of nodes that have booted. If one cannot be opened, it opens the rest and then rejects. */
export async function resumePorts(call: Call, nodes: readonly NodeHandle[]): Promise<void> {
  const failures: KindredError[] = [];
  const resume = async (publisher: Publisher, signal: AbortSignal): Promise<void> => {
    const node = nodes.find(({ name }) => name === publisher.port.node);
    if (!node || isSetAside(publisher.container)) return;
    await startPublisher({ ...call, signal }, publisher, node).catch((cause: unknown) => {
      signal.throwIfAborted();
      const { hostPort, protocol } = publisher.port;
      const name = `--name ${call.cluster.name}`;
      failures.push(
        new KindredError(
          (cause as Partial<KindredError>).code ?? "ENGINE_ERROR",
          `port ${describePort(publisher.port)} could not be opened: ${messageOf(cause)}`,
          {
            remedy:
              `Once it is free, run \`kindred start cluster ${name}\`. ` +
              `To do without it, run \`kindred delete port ${hostPort}/${protocol} ${name}\`.`,
            cause,
          },
        ),
      );
    });
  };
  await mapConcurrently(await listPublishers(call), resume, { signal: call.signal, limit: 4 });
  if (failures[0]) throw failures[0];
}
