import {
  KindredError,
  needsDeviceMapper,
  parseReport,
  redacted,
  type EngineInfo,
  type ProviderOptions,
} from "@kindred/provider-kit";
import * as z from "zod/mini";

export type Environment = NonNullable<ProviderOptions["env"]>;

const Report = z.object({
  host: z.object({
    arch: z.string(),
    kernel: z.optional(z.string()),
    cgroupVersion: z.string(),
    cgroupManager: z.optional(z.string()),
    cgroupControllers: z.nullish(z.array(z.string())),
    cpus: z.optional(z.number()),
    memTotal: z.optional(z.number()),
    networkBackend: z.optional(z.string()),
    serviceIsRemote: z.optional(z.boolean()),
    security: z.object({ rootless: z.boolean() }),
  }),
  store: z.object({
    graphDriverName: z.optional(z.string()),
    graphStatus: z.nullish(z.record(z.string(), z.string())),
  }),
  version: z.object({ Version: z.string() }),
});

export function checkVersion(version: string): string {
  // 4.0 refuses a volume mount without a source.
  if (!/^([0-3]|4\.0)\./.test(version)) return version;
  throw new KindredError("ENGINE_UNAVAILABLE", `podman ${version} is too old`, {
    remedy: "Upgrade to podman 4.1 or later.",
  });
}

/** `publishesLocally` is told whether the client says that its engine is elsewhere. */
export function readInfo(
  report: unknown,
  via: string,
  publishesLocally: (remote: boolean) => boolean,
): EngineInfo {
  const { host, version } = parseReport(Report, report);
  return {
    version: version.Version,
    via,
    architecture: host.arch,
    rootless: host.security.rootless,
    cgroupVersion: host.cgroupVersion === "v2" ? 2 : 1,
    cgroupControllers: host.cgroupControllers ?? [],
    cgroupManager: host.cgroupManager,
    kernel: host.kernel,
    cpus: host.cpus,
    memoryBytes: host.memTotal,
    cdiSpecDirs: ["/etc/cdi", "/var/run/cdi"],
    capabilities: {
      copiesWhileStopped: true,
      // CNI refuses an address outside a network's dynamic range, which is where fixed ones lie.
      fixedAddresses: host.networkBackend !== "cni",
      passesDevices: true,
      picksHostPorts: true,
      leavesVolumesEmpty: !/^4\.[0-3]\./.test(version.Version),
      limitsResources: true,
      publishesLocally: publishesLocally(host.serviceIsRemote ?? false),
    },
    raw: redacted(report),
  };
}

export function isRemote({ raw }: EngineInfo): boolean {
  return parseReport(Report, raw).host.serviceIsRemote ?? false;
}

/** Volumes forbid devices and setuid programs unless told otherwise. */
export const MACHINE_VOLUME_OPTIONS = ["suid", "exec", "dev"];

/** systemd reads this to learn what runs it. Images made for docker set it to that. */
export const MACHINE_ENV = { container: "podman" };

/** journald, the usual default, often shows a rootless user no logs. */
export const LOG_DRIVER = "k8s-file";

/** The host's directories and devices that a machine needs, beyond privileges. */
export function machineNeeds({ raw, rootless }: EngineInfo): { directories: string[]; devices: string[] } {
  const { graphDriverName, graphStatus } = parseReport(Report, raw).store;
  return {
    directories: needsDeviceMapper(graphDriverName, graphStatus?.["Backing Filesystem"])
      ? ["/dev/mapper"]
      : [],
    devices: rootless ? ["/dev/fuse"] : [],
  };
}
