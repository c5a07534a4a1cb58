import { parse } from "smol-toml";
import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import { getPath } from "../../base/records.ts";
import type { Node } from "../../contract/cluster.ts";
import survey from "./scripts/survey-store.sh";

export const CTR = ["ctr", "--namespace=k8s.io"];

/** A label on a manifest: the ID that an engine gave the image, where nothing else on the node has that digest. */
export const SOURCE_LABEL = "io.kindred.source.v1";

/** What a node's containerd held when it was asked. */
export interface NodeStore {
  readonly node: Node;
  /** `linux/amd64` */
  readonly platform: string;
  readonly snapshotter: string;
  /** Its `ctr` can import without the transfer service. */
  readonly importsLocally: boolean;
  /** It is part of a node image in the making. Each node unpacks for its own snapshotter. */
  readonly staysPacked?: boolean;
  readonly images: ReadonlyMap<string, StoredImage>;
  /** The blobs that an image holds on to. Any other may be collected at any moment. */
  readonly blobs: ReadonlySet<string>;
}

export interface StoredImage {
  /** The digest of its manifest or index. */
  readonly target: string;
  /** Each digest by which an engine may identify it. */
  readonly ids: ReadonlySet<string>;
  /** An import that fails late leaves a name whose layers were never unpacked. */
  readonly unpacked: boolean;
  /** It can be exported. The kubelet's pulls discard their layers once these are unpacked. */
  readonly keepsLayers: boolean;
}

/** survey-store.sh prints it between its sections. */
const DIVIDER = "--kindred--";

const ARCHITECTURES: Readonly<Record<string, string>> = { x86_64: "amd64", aarch64: "arm64", armv7l: "arm" };

export async function surveyStore(node: Node, options: Cancel): Promise<NodeStore> {
  const output = await node.run({ argv: ["sh", "-c", survey, "survey-store"] }, options);
  const [machine = "", config = "", help = "", images = "", content = ""] = output.split(`${DIVIDER}\n`);
  const snapshotter = podSnapshotter(config);
  return {
    node,
    platform: `linux/${ARCHITECTURES[machine.trim()] ?? machine.trim()}`,
    snapshotter,
    importsLocally: /^\s*--local\b/m.test(help),
    ...parseListings(images, content, snapshotter),
  };
}

/** `ctr` has no structured output. Only its first columns and its labels are read, which hold no spaces. */
function parseListings(
  imageListing: string,
  contentListing: string,
  snapshotter: string,
): Pick<NodeStore, "images" | "blobs"> {
  const labels = new Map<string, string>();
  for (const [, digest = "", rest = ""] of contentListing.matchAll(/^(sha256:\w+)\s(.*)$/gm))
    labels.set(digest, rest);

  const images = new Map<string, StoredImage>();
  const blobs = new Set<string>();
  for (const [, name = "", target = ""] of imageListing.matchAll(/^(\S+) +\S+ +(sha256:\w+)/gm)) {
    const ids = new Set([target]);
    let [unpacked, keepsLayers] = [false, false];
    // A set's iterator also visits what is added on the way.
    for (const digest of ids) {
      const text = labels.get(digest);
      if (text === undefined) continue;
      blobs.add(digest);
      for (const [, key = "", value = ""] of text.matchAll(/([^\s,=]+)=(sha256:\w+)/g)) {
        if (key.startsWith("containerd.io/gc.ref.content") || key.startsWith(SOURCE_LABEL)) ids.add(value);
        unpacked ||= key === `containerd.io/gc.ref.snapshot.${snapshotter}`;
        keepsLayers ||= key.startsWith("containerd.io/gc.ref.content.l.");
      }
    }
    images.set(name, { target, ids, unpacked, keepsLayers });
  }
  return { images, blobs };
}

export function surveyStores(nodes: readonly Node[], options: Cancel): Promise<NodeStore[]> {
  return Promise.all(nodes.map((node) => surveyStore(node, options)));
}

const VERSION_2_KEY = ["plugins", "io.containerd.grpc.v1.cri", "containerd", "snapshotter"];
const VERSION_3_KEY = ["plugins", "io.containerd.cri.v1.images", "snapshotter"];

/** The snapshotter that pods use, from the output of `containerd config dump`. `ctr` does not look it up. */
function podSnapshotter(configDump: string): string {
  const config = parse(configDump, { integersAsBigInt: "asNeeded" });
  const keys = config.version === 2 ? [VERSION_2_KEY, VERSION_3_KEY] : [VERSION_3_KEY, VERSION_2_KEY];
  const found = keys.map((key) => getPath(config, key)).find((value) => typeof value === "string");
  // containerd takes an empty setting to mean its default.
  if (found !== undefined) return found || "overlayfs";
  throw new KindredError(
    "UNSUPPORTED_NODE_IMAGE",
    `The node's containerd config (version ${JSON.stringify(config.version)}) names no snapshotter in a known place`,
    { remedy: "Update kindred, or create the cluster from an older node image." },
  );
}
