import type { EngineInfo } from "@kindred/core/provider";
import * as z from "zod/mini";
import { present } from "./containers.ts";
import { optionalText, optionalTexts, parseReport } from "./json.ts";
import { redacted } from "./secrets.ts";

const flag = z.optional(z.boolean());

const Report = z.object({
  ServerVersion: z.string(),
  Architecture: z.string(),
  KernelVersion: optionalText,
  CgroupVersion: optionalText,
  CgroupDriver: optionalText,
  SecurityOptions: optionalTexts,
  MemoryLimit: flag,
  PidsLimit: flag,
  CPUShares: flag,
  CPUSet: flag,
  NCPU: z.optional(z.number()),
  MemTotal: z.optional(z.number()),
});

const IMAGE_ARCHITECTURES: Readonly<Record<string, string>> = { x86_64: "amd64", aarch64: "arm64" };

/** Reads the part of `docker info` that every engine with the same report fills in alike. */
export function readDockerInfo(report: unknown): Omit<EngineInfo, "via" | "capabilities"> {
  const info = parseReport(Report, report);
  const controllers = {
    cpu: info.CPUShares,
    cpuset: info.CPUSet,
    memory: info.MemoryLimit,
    pids: info.PidsLimit,
  };
  return {
    version: info.ServerVersion,
    architecture: IMAGE_ARCHITECTURES[info.Architecture] ?? info.Architecture,
    rootless: info.SecurityOptions?.some((option) => option.split(",").includes("name=rootless")) ?? false,
    cgroupVersion: info.CgroupVersion === "2" ? 2 : 1,
    // With no cgroup driver the flags are still set, but mean nothing.
    cgroupControllers: Object.entries(controllers).flatMap(([name, usable]) =>
      usable && info.CgroupDriver !== "none" ? [name] : [],
    ),
    cgroupManager: present(info.CgroupDriver),
    kernel: present(info.KernelVersion),
    cpus: info.NCPU,
    memoryBytes: info.MemTotal,
    raw: redacted(report),
  };
}

/** Whether the kubelet must see `/dev/mapper` to find the device under a container's root. */
export function needsDeviceMapper(storageDriver = "", backingFilesystem = ""): boolean {
  return (
    ["btrfs", "zfs", "devicemapper"].includes(storageDriver.toLowerCase()) ||
    ["btrfs", "zfs", "xfs"].includes(backingFilesystem.toLowerCase())
  );
}
