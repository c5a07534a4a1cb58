// Says how a field changes, without the text of patches, variables and addons' settings, which may hold secrets.
import { isDeepStrictEqual } from "node:util";
import { getOwn, isList, isRecord, type JsonRecord } from "../../base/records.ts";
import type { ExtraMount, ExtraPortMapping } from "../../contract/config.ts";

/** The fields whose values are shown. */
const SHOWN = [
  ...["apiServerAddress", "apiServerPort", "kubeProxyMode", "dnsSearch", "restartPolicy"],
  ...["featureGates", "runtimeConfig", "labels"],
];

export function summarize(field: string, from: unknown, to: unknown): string {
  const isShown = SHOWN.includes(field);
  if (field === "extraMounts") return ofLists(from as ExtraMount[], to as ExtraMount[], describeMount);
  if (field === "extraPortMappings")
    return ofLists(from as ExtraPortMapping[], to as ExtraPortMapping[], describeMapping);
  if (isRecord(from ?? {}) && isRecord(to ?? {}))
    return ofMaps((from ?? {}) as JsonRecord, (to ?? {}) as JsonRecord, isShown);
  if (isShown || [from, to].some((value) => typeof value === "boolean"))
    return `change from ${show(from)} to ${show(to)}`;
  if (!isList(from) || !isList(to)) return "change";
  const counts = Object.entries({ add: without(to, from).length, remove: without(from, to).length });
  return (
    counts.flatMap(([verb, count]) => (count > 0 ? `${verb} ${count}` : [])).join(", ") || "reorder them"
  );
}

function ofMaps(from: JsonRecord, to: JsonRecord, isShown: boolean): string {
  const parts = Object.keys({ ...from, ...to }).flatMap((key) => {
    const [before, after] = [getOwn(from, key), getOwn(to, key)];
    if (isDeepStrictEqual(before, after)) return [];
    if (after === undefined) return `remove ${key}`;
    return isShown ? `set ${key}=${show(after)}` : `set ${key}`;
  });
  return parts.join(", ") || "change";
}

function ofLists<Item>(from: readonly Item[], to: readonly Item[], describe: (item: Item) => string): string {
  const parts = [
    ...without(to, from).map((item) => `add ${describe(item)}`),
    ...without(from, to).map((item) => `remove ${describe(item)}`),
  ];
  return parts.join(", ") || "reorder them";
}

function without<Item>(items: readonly Item[], others: readonly Item[]): Item[] {
  return items.filter((item) => !others.some((other) => isDeepStrictEqual(item, other)));
}

function describeMount({ hostPath, containerPath, readOnly }: ExtraMount): string {
  return `${hostPath} at ${containerPath}${readOnly ? " (read-only)" : ""}`;
}

function describeMapping({ listenAddress, hostPort, containerPort, protocol }: ExtraPortMapping): string {
  return `${hostPort > 0 ? hostPort : "a free port"} on ${listenAddress} to ${containerPort}/${protocol.toLowerCase()}`;
}

function show(value: unknown): string {
  if (value === undefined) return "the default";
  return typeof value === "string" ? value : JSON.stringify(value);
}
