import { byFamily, FAMILIES, parseAddress } from "../balancer/addresses.ts";
import type { NodeObject, NodeAddress } from "../kubernetes/objects.ts";
import { containerNameOf, isSimulated, PROVIDED_ADDRESS, type Machine } from "./facts.ts";

const UNINITIALIZED = "node.cloudprovider.kubernetes.io/uninitialized";
const TYPE_LABELS = ["node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type"];

export type NodeChange =
  | { readonly op: "set-addresses"; readonly addresses: readonly NodeAddress[] }
  | {
      readonly op: "patch";
      readonly patch: Pick<NodeObject, "metadata" | "spec">;
      readonly initializes: boolean;
    }
  | { readonly op: "delete" };

export interface ClusterIdentity {
  readonly engine: string;
  readonly cluster: string;
}

/** The addresses come before the taint goes, so that no pod lands on a node that has none. */
export function planNode(
  node: NodeObject,
  machine: Machine | undefined,
  identity: ClusterIdentity,
): NodeChange[] {
  if (isSimulated(node) || node.metadata?.deletionTimestamp) return [];
  if (!machine) return wasContainer(node, identity) ? [{ op: "delete" }] : [];
  return [...planAddresses(node, machine), ...planIdentity(node, machine, identity)];
}

/** The second form is the one that cloud-provider-kind writes. */
function wasContainer(node: NodeObject, { engine, cluster }: ClusterIdentity): boolean {
  const name = containerNameOf(node) ?? "";
  const forms = [`kind://${engine}/${cluster}/${name}`, `kind://${cluster}/kind/${name}`];
  return forms.includes(node.spec?.providerID ?? "");
}

function isUninitialized(node: NodeObject): boolean {
  return node.spec?.taints?.some(({ key }) => key === UNINITIALIZED) ?? false;
}

/** A kubelet without `cloud-provider=external` reports its own addresses, and is left to it. */
function planAddresses(node: NodeObject, machine: Machine): NodeChange[] {
  const provided = node.metadata?.annotations?.[PROVIDED_ADDRESS];
  if (!machine.running || (provided === undefined && !isUninitialized(node))) return [];
  const held = byFamily([machine.network.ipv4, machine.network.ipv6]);
  const asked = (provided ?? "").split(",").flatMap((text) => parseAddress(text.trim())?.family ?? []);
  const internal = (asked.length > 0 ? asked : FAMILIES).flatMap((family) => held[family] ?? []);
  const addresses = [
    ...internal.map((address) => ({ type: "InternalIP", address })),
    { type: "Hostname", address: node.metadata?.name ?? machine.name },
  ];
  const summary = (list: readonly NodeAddress[]): string =>
    list.map(({ type, address }) => `${type} ${address}`).join();
  const same = summary(node.status?.addresses ?? []) === summary(addresses);
  return same || internal.length === 0 ? [] : [{ op: "set-addresses", addresses }];
}

function planIdentity(
  node: NodeObject,
  machine: Machine,
  { engine, cluster }: ClusterIdentity,
): NodeChange[] {
  const missing = TYPE_LABELS.filter((label) => node.metadata?.labels?.[label] === undefined);
  const initializes = machine.running && isUninitialized(node);
  if (missing.length === 0 && node.spec?.providerID && !initializes) return [];
  const patch = {
    metadata: { labels: Object.fromEntries(missing.map((label) => [label, "kind-node"])) },
    spec: {
      ...(!node.spec?.providerID && { providerID: `kind://${engine}/${cluster}/${machine.name}` }),
      ...(initializes && { taints: node.spec?.taints?.filter(({ key }) => key !== UNINITIALIZED) }),
    },
  };
  return [{ op: "patch", patch, initializes }];
}
