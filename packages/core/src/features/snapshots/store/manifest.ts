import { createHash } from "node:crypto";
import * as z from "zod";
import { KindredError } from "../../../base/errors.ts";
import type { ClusterRecord } from "../../../contract/cluster.ts";

/** The version also covers the cluster's record. An optional field may be added to either; any other change takes a new version. */
const FORMAT_VERSION = 2;

const savedNode = z.object({
  name: z.string().regex(/^[\w.-]+$/),
  role: z.enum(["control-plane", "worker"]),
  ipv4: z.string().optional(),
  ipv6: z.string().optional(),
  /** `image` and `limits` are there if the node was given its own. */
  image: z.string().optional(),
  limits: z.object({ cpus: z.number().optional(), memoryBytes: z.number().optional() }).optional(),
  /** Identifies the image against which the archive holds the changes. */
  imageLayers: z.array(z.string()),
  /** Paths of that image that the node no longer had. */
  removed: z.array(z.string()),
  sizeBytes: z.number(),
  sha256: z.string(),
});

const addedPort = z.object({
  address: z.string(),
  hostPort: z.int(),
  protocol: z.enum(["tcp", "udp", "sctp"]),
  node: z.string(),
  nodePort: z.int(),
});

const manifestSchema = z.object({
  createdAt: z.string(),
  provider: z.string(),
  subnets: z.array(z.string()),
  record: z.custom<ClusterRecord>((record) => namesCluster.safeParse(record).success),
  nodes: z.array(savedNode).min(1),
  apiPort: z.int().optional(),
  ports: z.array(addedPort).readonly().optional(),
});
const namesCluster = z.object({ config: z.object({ cluster: z.object({ name: z.string() }) }) });
const envelope = z.object({
  formatVersion: z.int(),
  sha256: z.unknown().optional(),
  snapshot: z.unknown().optional(),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type SavedNode = z.infer<typeof savedNode>;

export function serializeManifest(snapshot: Manifest): string {
  return `${JSON.stringify({ formatVersion: FORMAT_VERSION, sha256: checksum(snapshot), snapshot }, undefined, 2)}\n`;
}

/** Rejects with `SNAPSHOT_TOO_NEW` or `SNAPSHOT_DAMAGED`. */
export function parseManifest(name: string, text: string): Manifest {
  const { data } = envelope.safeParse(parseJson(text));
  if (!data) throw damaged(name, "its manifest cannot be read");
  if (data.formatVersion > FORMAT_VERSION) {
    const message = `snapshot "${name}" has format version ${data.formatVersion}, and this kindred reads up to ${FORMAT_VERSION}`;
    throw new KindredError("SNAPSHOT_TOO_NEW", message, { remedy: "Upgrade kindred." });
  }
  const manifest = manifestSchema.safeParse(data.snapshot).data;
  // Version 1 differs only in its archives, which hold every layer.
  const isIntact = data.formatVersion >= 1 && manifest && data.sha256 === checksum(data.snapshot);
  if (!isIntact) throw damaged(name, "its manifest does not match its checksum");
  return manifest;
}

export function damaged(name: string, reason: string): KindredError {
  return new KindredError("SNAPSHOT_DAMAGED", `snapshot "${name}" is damaged: ${reason}`, {
    remedy: `Delete it with \`kindred delete snapshot ${name}\`, and take it again.`,
  });
}

function checksum(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message would quote the text, which may hold passwords.
    return undefined;
  }
}
