import { randomUUID } from "node:crypto";
import { removeContainers } from "../teardown.ts";
import { createWithFixedAddress, type FixedAddressOptions } from "../../parts/network/fixed-address.ts";
import { assignHostPorts } from "../../parts/network/host-ports.ts";
import type { ContainerSpec, EngineInfo, Network, Provider } from "../../contract/provider/index.ts";

/** Marks the containers that one call made, so that undoing it touches no others. */
const CALL_LABEL = "io.kindred.call";

/** Where one call puts its containers. */
export interface Placement {
  readonly provider: Provider;
  readonly engine: EngineInfo;
  readonly network: Network;
  readonly callId: string;
}

export function newCallId(): string {
  return randomUUID();
}

/** Creates a planned container, with its host ports and fixed addresses, and resolves with its ID. */
export async function createContainer(
  { provider, engine, network, callId }: Placement,
  planned: ContainerSpec,
  options: Pick<FixedAddressOptions, "signal" | "wanted">,
): Promise<string> {
  const spec = {
    ...(await assignHostPorts(planned, engine)),
    labels: { ...planned.labels, [CALL_LABEL]: callId },
  };
  return (await createWithFixedAddress(provider, spec, { ...options, network })).id;
}

/** Removes every container that the call made. It cannot be cancelled. */
export async function removeCreated({
  provider,
  callId,
}: Pick<Placement, "provider" | "callId">): Promise<void> {
  await removeContainers(provider, await provider.containers.list({ [CALL_LABEL]: callId }, {}), {});
}
