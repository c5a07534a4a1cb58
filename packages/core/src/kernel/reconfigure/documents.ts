// The kubeadm documents that hold for a node. One that joined took all but its own registration from the cluster,
// which has them from the first control plane.
import { isDeepStrictEqual } from "node:util";
import { getPath, isList, isRecord, type JsonRecord } from "../../base/records.ts";
import type { Addon } from "../../contract/addon.ts";
import type { ClusterRecord, Node } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import { containerName, type NamedNode } from "../../contract/names.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { mergeIntoDocument } from "../../plan/kubeadm/merge.ts";
import { planKubeadm } from "../../plan/kubeadm/plan.ts";
import type { KubernetesVersion } from "../../plan/kubeadm/version.ts";
import { configOfNode, type OwnSettings } from "../../plan/nodes.ts";
import { kubeadmInputOf } from "../provision/node-files.ts";

/** No phase that is run on a running node issues it. */
const UNUSED_TOKEN = "abcdef.0123456789abcdef";
/** Both ranges are reserved for documentation. */
const ANY_ADDRESSES = { ipv4: "192.0.2.2", ipv6: "2001:db8::2" };

/** All that decides how a node is set up. */
export interface NodeState {
  readonly record: ClusterRecord;
  readonly own: OwnSettings;
}

export type NodeIdentity = Pick<NamedNode, "name" | "role">;

/** What stays the same from one state of a node to another. */
export interface NodeFacts extends NodeIdentity {
  readonly addons: readonly Addon[];
  readonly engine: EngineInfo;
  readonly version: KubernetesVersion;
  /** Without this and the addresses, documents are good only for comparing. */
  readonly providerName?: string;
  readonly addresses?: Node["network"];
}

export interface Documents {
  readonly cluster: JsonRecord;
  /** For a node that joined, this has the settings of its JoinConfiguration. */
  readonly init: JsonRecord;
  readonly kubelet: JsonRecord;
  readonly proxy: JsonRecord | undefined;
  readonly warnings: readonly string[];
}

export function configOf({ name, role }: NodeIdentity, { record, own }: NodeState): NamedNode {
  return configOfNode(record.config.cluster, { name, role, ...own });
}

export function documentsOf(facts: NodeFacts, state: NodeState): Documents {
  const { addons, engine, version, providerName = "engine", addresses = ANY_ADDRESSES } = facts;
  const { record } = state;
  const plan = (node: NamedNode): ReturnType<typeof planKubeadm> =>
    planKubeadm(
      kubeadmInputOf({ addons, engine, version, providerName, addresses, record, node, token: UNUSED_TOKEN }),
    );
  const firstName = containerName(record.config.cluster.name, "control-plane");
  const isFirst = facts.name === firstName;
  const own = plan(configOf(facts, state));
  const first = isFirst
    ? own
    : plan(configOf({ name: firstName, role: "control-plane" }, { record, own: {} }));
  const find = (kind: string, { documents } = first): JsonRecord | undefined =>
    documents.find((document) => document.kind === kind);

  const init = find("InitConfiguration") ?? {};
  const join = find("JoinConfiguration", own) ?? {};
  const asJoined = {
    nodeRegistration: join.nodeRegistration,
    patches: join.patches,
    localAPIEndpoint: getPath(join, ["controlPlane", "localAPIEndpoint"]) ?? init.localAPIEndpoint,
  };
  return {
    cluster: find("ClusterConfiguration") ?? {},
    init: isFirst ? init : { ...init, ...asJoined },
    kubelet: find("KubeletConfiguration") ?? {},
    proxy: find("KubeProxyConfiguration"),
    warnings: own.warnings,
  };
}

/**
 * The config for `kubeadm init phase`. That takes a worker's CA, which has no key, for an external one, and would
 * look for a control plane's certificates beside it.
 */
export function configFor(role: NodeRole, { cluster, init, kubelet, proxy }: Documents): JsonRecord[] {
  if (role === "control-plane") return [cluster, init, kubelet, ...(proxy ? [proxy] : [])];
  const clientCAFile =
    getPath(kubelet, ["authentication", "x509", "clientCAFile"]) ?? `${certificatesOf(cluster)}/ca.crt`;
  return [
    { ...cluster, certificatesDir: "/nonexistent" },
    init,
    mergeIntoDocument(structuredClone(kubelet), [{ authentication: { x509: { clientCAFile } } }]),
  ];
}

export function certificatesOf({ certificatesDir }: JsonRecord): string {
  return typeof certificatesDir === "string" && certificatesDir !== ""
    ? certificatesDir
    : "/etc/kubernetes/pki";
}

export function skipsPhase({ init }: Documents, phase: string): boolean {
  const skipped = isList(init.skipPhases) ? init.skipPhases.map(String) : [];
  return skipped.some((each) => phase === each || phase.startsWith(`${each}/`));
}

/** Compares as JSON, since a record that was read from a node has lost its undefined fields. */
export function isSame(a: unknown, b: unknown): boolean {
  const asJson = (value: unknown): unknown => JSON.parse(JSON.stringify([value]));
  return isDeepStrictEqual(asJson(a), asJson(b));
}

export function omit(record: unknown, ...keys: readonly string[]): JsonRecord {
  return Object.fromEntries(
    Object.entries(isRecord(record) ? record : {}).filter(([key]) => !keys.includes(key)),
  );
}
