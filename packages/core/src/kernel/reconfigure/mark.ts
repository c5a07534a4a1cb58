// What an update or an upgrade keeps in the nodes' volumes until it is over: the mark of the whole change, and in
// each node that it has reached, a journal and a backup.
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import { isRecord } from "../../base/records.ts";
import type { ClusterRecord, Node } from "../../contract/cluster.ts";
import type { PortMapping } from "../../contract/provider/index.ts";
import type { NodeState } from "./documents.ts";
import type { NodeChange } from "./plan.ts";

export const CHANGE_FOLDER = "/var/lib/kindred-change";
export const JOURNAL = `${CHANGE_FOLDER}/journal.json`;
export const BACKUP = `${CHANGE_FOLDER}/backup`;
const MARK = `${CHANGE_FOLDER}/mark.json`;
const FORMAT_VERSION = 1;

export interface ChangeMark {
  readonly command: "update cluster" | "upgrade cluster";
  readonly from: ClusterRecord;
  readonly to: ClusterRecord;
  /** Where the killed calls before this one were taking the cluster. */
  readonly earlier?: readonly ClusterRecord[] | undefined;
  /** The cluster can no longer be put back, so the mark stays until the change is finished. */
  readonly isCommitted?: boolean | undefined;
  /** Whether an upgrade found the nodes Ready and DNS answering, and so must leave them so. */
  readonly wasUsable?: boolean | undefined;
  /** The manifests of the image that an upgrade leaves, by their names. */
  readonly formerManifests?: Readonly<Record<string, string>> | undefined;
}

export interface NodeTarget extends NodeState {
  /** The content of each of the record's addon files, by path and in base64. */
  readonly addonFiles: Readonly<Record<string, string>>;
}

export interface Journal {
  /** `changing` and `reverting` mean that the node may not work until that is done. */
  readonly stage: "changing" | "changed" | "reverting";
  /** The node as the change first found it. */
  readonly before: NodeState & { readonly id: string; readonly ports: readonly PortMapping[] };
  readonly target: NodeTarget;
  /** All that has been done to it since. */
  readonly change: NodeChange;
  /** The paths outside /var that this may have written. */
  readonly written: readonly string[];
  /** Whether it ran a working kube-proxy. */
  readonly hasProxy: boolean;
  /** Its etcd is moving to a later version, and cannot go back once that has started. */
  readonly isOneWay?: boolean | undefined;
}

export async function readChangeMark(node: Node, options: Cancel): Promise<ChangeMark | undefined> {
  return parseStored<ChangeMark>(await node.readFile(MARK, options).catch(ignoring("NOT_FOUND")), node);
}

export function writeChangeMark(node: Node, mark: ChangeMark, options: Cancel): Promise<void> {
  return store(node, MARK, mark, options);
}

export async function readJournal(node: Node, options: Cancel): Promise<Journal | undefined> {
  return parseStored<Journal>(await node.readFile(JOURNAL, options).catch(ignoring("NOT_FOUND")), node);
}

export function writeJournal(node: Node, journal: Journal, options: Cancel): Promise<void> {
  return store(node, JOURNAL, journal, options);
}

/** After this the node stays as it is, whatever becomes of the change. */
export async function dropJournal(node: Node, options: Cancel): Promise<void> {
  await node.run({ argv: ["rm", "-rf", JOURNAL, BACKUP] }, options);
}

export async function dropChange(node: Node, options: Cancel): Promise<void> {
  await node.run({ argv: ["rm", "-rf", JOURNAL, CHANGE_FOLDER] }, options);
}

function store(node: Node, path: string, value: object, options: Cancel): Promise<void> {
  const content = JSON.stringify({ ...value, formatVersion: FORMAT_VERSION });
  return node.writeFiles([{ path, content, mode: 0o600 }], options);
}

/** A file that a kill has cut short counts as none. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters
export function parseStored<Stored>(content: Buffer | string | undefined, node: Node): Stored | undefined {
  let value: unknown;
  try {
    value = JSON.parse(String(content));
  } catch {
    return undefined;
  }
  if (isRecord(value) && value.formatVersion === FORMAT_VERSION) return value as Stored;
  const message = `a newer kindred has left a change of node "${node.name}" unfinished`;
  throw new KindredError("UNREADABLE_RECORD", message, {
    remedy: "Upgrade kindred, and repeat that command.",
  });
}
