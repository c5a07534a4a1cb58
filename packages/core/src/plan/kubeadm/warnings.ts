// No warning names a node, so that one which holds for many nodes can be shown once.
import { getPath, isRecord, type JsonRecord } from "../../base/records.ts";
import { quote, suggest } from "../../base/wording.ts";
import { nameNodes } from "../../contract/names.ts";
import { joinPairs, KUBEADM_V1BETA3, kubeadmApiVersion, type KubeadmInput } from "./generate.ts";
import { ARGUMENT_KEYS, readFlags } from "./merge.ts";
import { matches, parseUserPatches, type Selector } from "./user-patches.ts";

/** Warns of patches that will not have the effect that their author expects. */
export function patchWarnings(input: KubeadmInput, documents: readonly JsonRecord[]): string[] {
  const scopes = [
    { owner: "The cluster's", patches: parseUserPatches(input.cluster) },
    { owner: "A node's", patches: parseUserPatches(input.node) },
  ];
  const warnings = scopes.flatMap(({ owner, patches }) => [
    ...[...patches.merge, ...patches.json]
      .filter((patch) => !documents.some((document) => matches(patch, document)))
      .map((patch) => `${owner} ${patch.label} matches nothing: ${whyUnmatched(patch, input, documents)}`),
    ...patches.merge
      .filter((patch) => documents.some((document) => matches(patch, document)))
      .flatMap(({ label, body }) => droppedFlags(body, input).map((why) => `${owner} ${label} ${why}`)),
  ]);
  return [...new Set([...warnings, ...unreadPatches(input, documents), ...replacedLabels(input, documents)])];
}

function whyUnmatched(patch: Selector, { version }: KubeadmInput, documents: readonly JsonRecord[]): string {
  const kinds = documents.map(({ kind }) => String(kind));
  if (patch.kind === "") return `it has no kind; ${suggest("", kinds)}.`;
  const document = documents.find(({ kind }) => kind === patch.kind);
  if (document) {
    const fields = "operations" in patch ? "group and version" : "apiVersion";
    return (
      `it is for ${quote(patch.apiVersion)}, but the ${patch.kind} of Kubernetes ${version.major}.${version.minor} ` +
      `is "${String(document.apiVersion)}". Change its ${fields}, or leave that out to match every version.`
    );
  }
  if (patch.kind === "KubeProxyConfiguration")
    return "kubeProxyMode is none, so there is no kube-proxy. Remove it.";
  return `there is no kind ${quote(patch.kind)}; ${suggest(patch.kind, kinds)}`;
}

function droppedFlags(patch: JsonRecord, input: KubeadmInput): string[] {
  return Object.entries(patch).flatMap(([key, value]) => {
    if (!ARGUMENT_KEYS.includes(key)) return isRecord(value) ? droppedFlags(value, input) : [];
    if (value === null || isRecord(value)) return [];
    if ([value].flat().some((item) => !isRecord(item) || typeof item.name !== "string")) {
      return [`has ${key} that are ignored. Write each flag as "name: value", without its dashes.`];
    }
    if (kubeadmApiVersion(input.version) !== KUBEADM_V1BETA3) return [];
    return [...readFlags(value)]
      .filter(([, values]) => values.length > 1)
      .map(
        ([name]) => `repeats the flag ${quote(name)}, which needs Kubernetes 1.36. Only the last is kept.`,
      );
  });
}

function isFirstControlPlane({ cluster, node }: KubeadmInput): boolean {
  return (
    nameNodes(cluster.name, cluster.nodes).find(({ role }) => role === "control-plane")?.name === node.name
  );
}

/** kubeadm reads only JoinConfiguration on a node that joins, and everything else on the first one. */
function unreadPatches(input: KubeadmInput, documents: readonly JsonRecord[]): string[] {
  const all = (owner: KubeadmInput["cluster"]["nodes"][number]): Selector[] => {
    const { merge, json } = parseUserPatches(owner);
    return [...merge, ...json].filter((patch) => documents.some((document) => matches(patch, document)));
  };
  const own = all(input.node);
  const kinds = new Set(own.map(({ kind }) => kind));
  const first = isFirstControlPlane(input);
  const [read, unread] = first
    ? ["InitConfiguration", "JoinConfiguration"]
    : ["JoinConfiguration", "InitConfiguration"];
  const firstNode = input.cluster.nodes.find(({ role }) => role === "control-plane") ?? input.node;
  const kindsOnFirst = new Set(all(firstNode).map(({ kind }) => kind));

  // Patches that are repeated on every node, to be sure, do take effect somewhere.
  return own.flatMap(({ label, kind }) => {
    const subject = `A node's ${label} has no effect`;
    if (kind === unread && !kinds.has(read)) {
      const who = first ? "the first control plane does not read" : "only the first control plane reads";
      return [`${subject}: ${who} ${kind}. Change its kind to ${read}.`];
    }
    if (kind === read || kind === unread || kindsOnFirst.has(kind)) return [];
    return [
      `${subject}: only the first control plane reads ${kind}, and it does so for all nodes. ` +
        "Move the patch to the cluster, or set kubeletExtraArgs in a JoinConfiguration for this node alone.",
    ];
  });
}

function replacedLabels(input: KubeadmInput, documents: readonly JsonRecord[]): string[] {
  const labels = joinPairs(input.node.labels);
  if (labels === "") return [];
  const kind = isFirstControlPlane(input) ? "InitConfiguration" : "JoinConfiguration";
  const document = documents.find((candidate) => candidate.kind === kind);
  const flags = readFlags(getPath(document, ["nodeRegistration", "kubeletExtraArgs"]));
  const kept = new Set((flags.get("node-labels") ?? []).join(",").split(","));
  if (labels.split(",").every((label) => kept.has(label))) return [];
  return [
    `A patch sets the kubelet's node-labels, which replaces a node's "labels". Set them all in one place.`,
  ];
}
