import {
  isLocalAddress,
  KindredError,
  needsDeviceMapper,
  parseReport,
  readDockerInfo,
  type EngineInfo,
} from "@kindred/provider-kit";
import * as z from "zod/mini";
import type { ClientSettings } from "./settings.ts";

const ServerVersion = z.nullish(
  z.object({
    Version: z.optional(z.string()),
    Components: z.nullish(z.array(z.object({ Name: z.string() }))),
  }),
);

/** The daemon's version. Rejects other engines that answer in docker's name, so that their own provider is chosen. */
export function readServerVersion(report: unknown, via: string): string {
  const server = parseReport(ServerVersion, report);
  if (server?.Components?.some(({ Name }) => /podman/i.test(Name))) throw impostor(via, "podman");
  if (server?.Version === undefined) throw impostor(via, "nerdctl");
  if (parseInt(server.Version, 10) < 20) {
    throw new KindredError("ENGINE_UNAVAILABLE", `docker ${server.Version} is too old`, {
      remedy: "Upgrade to docker 20.10 or later.",
    });
  }
  return server.Version;
}

export function impostor(via: string, engine: string): KindredError {
  return new KindredError("ENGINE_UNAVAILABLE", `${via} is really ${engine}`, {
    remedy: `Use the ${engine} provider, from @kindred/provider-${engine}.`,
  });
}

export function readInfo(report: unknown, via: string, { host, proxy }: ClientSettings): EngineInfo {
  return {
    ...readDockerInfo(report),
    via,
    proxy,
    // The daemon reports none while its feature "cdi" is off.
    cdiSpecDirs: parseReport(Host, report).CDISpecDirs ?? undefined,
    capabilities: {
      copiesWhileStopped: true,
      fixedAddresses: true,
      passesDevices: true,
      picksHostPorts: true,
      leavesVolumesEmpty: true,
      limitsResources: true,
      changesLimits: true,
      publishesLocally: isLocalAddress(host),
    },
  };
}

const Host = z.object({
  CDISpecDirs: z.nullish(z.array(z.string())),
  Driver: z.optional(z.string()),
  DriverStatus: z.nullish(z.array(z.array(z.string()))),
  SecurityOptions: z.nullish(z.array(z.string())),
});

/** What a machine needs on this daemon, beyond privileges. */
export interface MachineNeeds {
  readonly securityOptions: string[];
  readonly hostUserNamespace: boolean;
  readonly binds: string[];
  readonly devices: string[];
}

export function machineNeeds({ raw, rootless }: EngineInfo): MachineNeeds {
  const { Driver, DriverStatus, SecurityOptions } = parseReport(Host, raw);
  const backingFilesystem = DriverStatus?.find(([key]) => key === "Backing Filesystem")?.[1];
  return {
    securityOptions: ["seccomp=unconfined", "apparmor=unconfined"],
    hostUserNamespace: SecurityOptions?.some((option) => option.includes("name=userns")) ?? false,
    binds: !rootless && needsDeviceMapper(Driver, backingFilesystem) ? ["/dev/mapper:/dev/mapper"] : [],
    devices: rootless ? ["/dev/fuse"] : [],
  };
}
