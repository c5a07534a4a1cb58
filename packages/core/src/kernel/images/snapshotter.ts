import { parse } from "smol-toml";
import { KindredError } from "../../base/errors.ts";

const VERSION_2_KEY = ["plugins", "io.containerd.grpc.v1.cri", "containerd", "snapshotter"];
const VERSION_3_KEY = ["plugins", "io.containerd.cri.v1.images", "snapshotter"];

/** The snapshotter that pods use, from the output of `containerd config dump`. `ctr` does not look it up. */
export function podSnapshotter(configDump: string): string {
  const config = parse(configDump, { integersAsBigInt: "asNeeded" });
  const keys = config.version === 2 ? [VERSION_2_KEY, VERSION_3_KEY] : [VERSION_3_KEY, VERSION_2_KEY];
  const found = keys.map((key) => valueAt(config, key)).find((value) => typeof value === "string");
  // containerd takes an empty setting to mean its default.
  if (found !== undefined) return found || "overlayfs";
  throw new KindredError(
    "UNSUPPORTED_NODE_IMAGE",
    `The node's containerd config (version ${JSON.stringify(config.version)}) names no snapshotter in a known place`,
    { remedy: "Update kindred, or create the cluster from an older node image." },
  );
}

function valueAt(table: unknown, [key, ...rest]: readonly string[]): unknown {
  if (key === undefined) return table;
  if (typeof table !== "object" || table === null) return undefined;
  return valueAt((table as Record<string, unknown>)[key], rest);
}
