import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import type { ClusterRecord, Node, NodeFile } from "../../contract/cluster.ts";

const RECORD_PATH = "/kind/kindred.json";
const FORMAT_VERSION = 1;

export function recordFile(record: ClusterRecord): NodeFile {
  const content = JSON.stringify({ ...record, formatVersion: FORMAT_VERSION });
  return { path: RECORD_PATH, content, mode: 0o600 };
}

/** Resolves with `undefined` for a node that kind made. */
export async function readRecord(node: Node, options: Cancel): Promise<ClusterRecord | undefined> {
  const content = await node.readFile(RECORD_PATH, options).catch(ignoring("NOT_FOUND"));
  return content && parseRecord(content.toString(), node.name);
}

export function parseRecord(text: string, node: string): ClusterRecord {
  const { formatVersion, ...record } = parseObject(text);
  if (formatVersion === FORMAT_VERSION) return record as unknown as ClusterRecord;
  const [problem, remedy] =
    typeof formatVersion === "number"
      ? [`has format version ${formatVersion}, from a newer kindred`, "Upgrade kindred."]
      : ["is damaged", "Delete the cluster and create it again."];
  throw new KindredError("UNREADABLE_RECORD", `${RECORD_PATH} in node "${node}" ${problem}`, { remedy });
}

function parseObject(text: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    // The parser's message would quote the text.
    return {};
  }
}

/** For a stop or a delete, which must be possible whatever state the cluster is in. */
export async function recordIfReadable(
  containers: readonly Node[],
  options: Cancel,
): Promise<ClusterRecord | undefined> {
  const nodes = containers.filter(({ role }) => role !== "external-load-balancer");
  const holder = nodes.find(({ running }) => running) ?? nodes[0];
  const record = await (holder && readRecord(holder, options).catch(() => undefined));
  options.signal?.throwIfAborted();
  return record;
}
