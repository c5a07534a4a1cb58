import { CALL_LABEL } from "../../contract/names.ts";
import type {
  ContainerSpec,
  ContainerSummary,
  EngineInfo,
  Network,
  Provider,
} from "../../contract/provider/index.ts";
import { subnetsLabel } from "../network/address-label.ts";
import { createWithFixedAddress, type FixedAddressOptions } from "../network/fixed-address.ts";
import { assignHostPorts } from "../cluster/host-ports.ts";
import { removeContainers } from "./teardown.ts";

/** Where one call puts its containers. */
export interface Placement {
  readonly provider: Provider;
  readonly engine: EngineInfo;
  readonly network: Network;
  readonly callId: string;
  /** Host ports that containers yet to start ask for by number. None of them is picked for another. */
  readonly namedPorts?: readonly number[];
  /** If the call is killed during `create`, the next one waits for that container to appear. */
  readonly whileCreating: <T>(name: string, create: () => Promise<T>) => Promise<T>;
}

/** Creates a planned container, with its host ports and fixed addresses, and resolves with its ID. */
export async function createContainer(
  { provider, engine, network, callId, namedPorts = [], whileCreating }: Placement,
  planned: ContainerSpec,
  options: Pick<FixedAddressOptions, "signal" | "wanted">,
): Promise<string> {
  const spec = {
    ...(await assignHostPorts(planned, { provider, engine, namedPorts, signal: options.signal })),
    labels: { ...planned.labels, ...subnetsLabel(network), [CALL_LABEL]: callId },
  };
  return (
    await whileCreating(spec.name, () => createWithFixedAddress(provider, spec, { ...options, network }))
  ).id;
}

export function createdBy({
  provider,
  callId,
}: Pick<Placement, "provider" | "callId">): Promise<ContainerSummary[]> {
  return provider.containers.list({ [CALL_LABEL]: callId }, {});
}

/** Removes every container that the call made. It cannot be cancelled. */
export async function removeCreated(call: Pick<Placement, "provider" | "callId">): Promise<void> {
  await removeContainers(call.provider, await createdBy(call), {});
}
