// The devices of the engine's machine that a config gives to nodes.
import type { Config } from "../contract/config.ts";
import type { Device } from "../contract/provider/index.ts";

export const DEVICE_EXPECTED =
  "a path such as /dev/kvm or /dev/ttyUSB0:/dev/modem, or a CDI name such as nvidia.com/gpu=all";
export const GPUS_EXPECTED = `"all", a count, or a list such as "device=0,2"`;
export const GPU_KIND = "nvidia.com/gpu";

const DEVICE_NAME = /^[a-z\d]([\w.:-]*[a-z\d])?$/i;
const KIND = /^[a-z]([\w.-]*[a-z\d])?\/[a-z]([\w.-]*[a-z\d])?$/i;
const MOST_GPUS = 64;

/** Takes what `docker run --device` does. A node may do anything with a device, so the permissions can only be `rwm`. */
export function parseDevice(text: string): Device | undefined {
  if (!text.startsWith("/")) {
    const [kind = "", name = "", ...more] = text.split("=");
    return KIND.test(kind) && DEVICE_NAME.test(name) && more.length === 0
      ? { type: "cdi", name: text }
      : undefined;
  }
  // The links in /dev/disk/by-path have colons in their names.
  const paths = text.replace(/:rwm$/, "").split(/:(?=\/)/);
  const [source = "", target = source] = paths.map((path) => path.replace(/\/$/, ""));
  const isPlain = (path: string): boolean =>
    /^(\/(?!\.\.?(\/|$))[^/\p{C}]+)+$/u.test(path) && !/:[rwm]+$/.test(path);
  // A node's /dev is its own. The machine's would hide its terminals.
  const isValid = paths.length <= 2 && isPlain(source) && isPlain(target) && target !== "/dev";
  return isValid ? { type: "host", source, target } : undefined;
}

/** Takes what `docker run --gpus` does, and gives the names that NVIDIA's CDI spec has for those GPUs. */
export function parseGpus(text: string): string[] | undefined {
  if (/^(false|none)$/i.test(text)) return [];
  if (/^true$/i.test(text)) return ["all"];
  const fields = new Map<string, string>();
  // docker needs quotes around a list of devices. Here they may be left out.
  for (const field of text.match(/"[^"]*"|device=[^,]*(,[^,="]+(?=,|$))*|[^,]+/g) ?? []) {
    const [, key = "count", value = ""] = /^(?:(\w+)=)?(.*)$/s.exec(field.replace(/^"(.*)"$/s, "$1")) ?? [];
    if (fields.has(key) || !["count", "device", "driver", "capabilities"].includes(key)) return undefined;
    fields.set(key, value);
  }
  // A CDI device brings all of the driver's capabilities.
  const { count, device, driver = "nvidia" } = Object.fromEntries(fields) as Partial<Record<string, string>>;
  if (fields.size === 0 || driver !== "nvidia" || (count !== undefined && device !== undefined))
    return undefined;
  if (device !== undefined) {
    const names = device.split(",");
    return names.every((name) => DEVICE_NAME.test(name)) ? names : undefined;
  }
  if (count === "all" || count === "-1") return ["all"];
  const length = /^\d+$/.test(count ?? "1") ? Number(count ?? "1") : Infinity;
  return length <= MOST_GPUS ? Array.from({ length }, (_, index) => String(index)) : undefined;
}

/** The one way in which a config holds that choice. */
export function formatGpus(names: readonly string[]): string {
  return names.includes("all") ? "all" : `device=${[...new Set(names)].join(",")}`;
}

/** The list for a node's name takes the place of its role's. Every node gets the GPUs. */
export function devicesOf(config: Config, node: { readonly name: string; readonly role: string }): Device[] {
  const { devices = {} } = config.extensions;
  return withGpus(config, devices[node.name] ?? devices[node.role] ?? []);
}

/** Those for nodes that may be added later too. */
export function allDevices(config: Config): Device[] {
  return withGpus(config, Object.values(config.extensions.devices ?? {}).flat());
}

function withGpus({ extensions: { gpus } }: Config, texts: readonly string[]): Device[] {
  const ofGpus = (gpus === undefined ? [] : (parseGpus(gpus) ?? [])).map((name) => `${GPU_KIND}=${name}`);
  return [...new Set([...texts, ...ofGpus])].flatMap((text) => parseDevice(text) ?? []);
}
