import type { Cancel } from "../../../base/cancel.ts";
import { inNumericOrder } from "../../../base/order.ts";
import type { Provider } from "../../../contract/provider/index.ts";

/** Its value is the cluster's name. Another format of claim would take another label. */
const LOCK_LABEL = "io.kindred.lock.v1";
const FIELDS = ["call", "command", "holder", "stage", "asked", "beat"] as const;

/** The changing operations, as users type them. */
export type CommandName =
  | "create cluster"
  | "delete cluster"
  | "start cluster"
  | "stop cluster"
  | "update cluster"
  | "upgrade cluster"
  | "create node"
  | "delete node"
  | "start node"
  | "stop node"
  | "create port"
  | "delete port"
  | "create partition"
  | "delete partition"
  | "create snapshot"
  | "create checkpoint"
  | "delete checkpoint"
  | "rewind cluster"
  | "delete image"
  | "load";

/** One call's claim to a cluster. It is kept in the labels of an empty volume, which any engine can make and list. */
export interface Claim {
  readonly call: string;
  readonly command: CommandName;
  /** The process that makes the call, or `nobody` once the call has ended. */
  readonly holder: string;
  /** `whole` once what the call makes is complete. */
  readonly stage: "making" | "whole";
  /** The names of containers that the engine was being asked to create, with spaces between them. */
  readonly asked?: string | undefined;
}

export interface StoredClaim extends Claim {
  /** Labels cannot change, so each heartbeat is a new volume with a higher number. */
  readonly beat: number;
  readonly volumes: readonly string[];
}

export function volumeOf({ call, beat }: Pick<StoredClaim, "call" | "beat">): string {
  return `kindred-lock-${call}-${beat}`;
}

/** It cannot be cancelled, or the volume could appear after its removal. */
export async function writeClaim(
  provider: Provider,
  cluster: string,
  claim: Claim & { readonly beat: number },
): Promise<void> {
  const fields = Object.fromEntries(
    FIELDS.map((field) => [`${LOCK_LABEL}.${field}`, String(claim[field] ?? "")]),
  );
  await provider.volumes.create({ name: volumeOf(claim), labels: { [LOCK_LABEL]: cluster, ...fields } }, {});
}

/** The latest beat of each call. */
export async function readClaims(
  provider: Provider,
  cluster: string,
  options: Cancel,
): Promise<StoredClaim[]> {
  const claims = new Map<string, StoredClaim>();
  for (const { name, labels } of await provider.volumes.list({ [LOCK_LABEL]: cluster }, options)) {
    // An empty name would match every cluster.
    if (labels[LOCK_LABEL] !== cluster) continue;
    const fields = Object.fromEntries(FIELDS.map((field) => [field, labels[`${LOCK_LABEL}.${field}`]]));
    const claim = { ...(fields as unknown as Claim), beat: Number(fields.beat) };
    const other = claims.get(claim.call);
    claims.set(claim.call, {
      ...(other && other.beat > claim.beat ? other : claim),
      volumes: [...(other?.volumes ?? []), name].sort(inNumericOrder),
    });
  }
  return [...claims.values()];
}

export async function removeClaim(
  provider: Provider,
  { volumes }: Pick<StoredClaim, "volumes">,
): Promise<void> {
  // Oldest first, so that a kill in between cannot bring an earlier stage back.
  for (const volume of volumes) await provider.volumes.remove(volume, {});
}
