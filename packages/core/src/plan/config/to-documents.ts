import { isDeepStrictEqual } from "node:util";
import { isList, isRecord, type JsonRecord } from "../../base/records.ts";
import type { Config } from "../../contract/config.ts";
import { FAMILY_DEFAULTS } from "./defaults.ts";
import { CLUSTER_HEADER, EXTENSIONS_HEADER } from "./find-documents.ts";
import { formatMemory } from "./quantities.ts";

const MOUNT_DEFAULTS = { readOnly: false, selinuxRelabel: false, propagation: "None" };

/** The documents that resolve to this config, without what is a default. Images are always given. */
export function configDocuments({ cluster, extensions }: Config): JsonRecord[] {
  const { dnsSearch, ...networking } = cluster.networking;
  const { listenAddress, ...ofFamily } = FAMILY_DEFAULTS[networking.ipFamily];
  const usual = {
    ...ofFamily,
    ipFamily: "ipv4",
    apiServerPort: 0,
    disableDefaultCNI: false,
    kubeProxyMode: "iptables",
  };
  const nodes = cluster.nodes.map((node) =>
    without({
      ...node,
      extraMounts: node.extraMounts.map((mount) => without(mount, MOUNT_DEFAULTS)),
      extraPortMappings: node.extraPortMappings.map((port) =>
        without(port, { hostPort: 0, protocol: "TCP", listenAddress }),
      ),
    }),
  );
  const { addons, resources = {}, ...own } = extensions;
  const limits = Object.entries(resources).map(([key, { cpus, memoryBytes }]) => [
    key,
    without({ cpus, memory: memoryBytes && formatMemory(memoryBytes) }),
  ]);
  const extended = { ...without({ ...own, resources: Object.fromEntries(limits) as unknown }), ...addons };
  return [
    // An empty search list is not the same as none.
    {
      ...CLUSTER_HEADER,
      ...without({
        ...cluster,
        nodes,
        networking: { ...without(networking, usual), ...(dnsSearch && { dnsSearch }) },
      }),
    },
    ...(Object.keys(extended).length > 0 ? [{ ...EXTENSIONS_HEADER, ...extended }] : []),
  ];
}

/** Leaves out the fields that are empty, or as in `defaults`. */
function without(fields: object, defaults: JsonRecord = {}): JsonRecord {
  const isEmpty = (value: unknown): boolean =>
    (isList(value) || isRecord(value)) && Object.keys(value).length === 0;
  return Object.fromEntries(
    Object.entries(fields).filter(
      ([key, value]) => !isEmpty(value) && !isDeepStrictEqual(value, defaults[key]),
    ),
  );
}
