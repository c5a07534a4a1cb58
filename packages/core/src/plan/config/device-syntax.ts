// How a config and the command line name devices and GPUs.
import type { Device } from "../../contract/provider/index.ts";

export const DEVICE_EXPECTED =
  "a path such as /dev/kvm or /dev/ttyUSB0:/dev/modem, or a CDI name such as nvidia.com/gpu=all";
export const GPUS_EXPECTED = `"all", a count, or a list such as "device=0,2"`;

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
