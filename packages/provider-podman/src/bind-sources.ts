import { mkdir } from "node:fs/promises";
import type { ContainerSpec } from "@kindred/provider-kit";

/** docker makes a missing source a directory, and podman refuses it. Where that fails here, podman says why. */
export async function createBindSources({ mounts = [] }: ContainerSpec): Promise<void> {
  const sources = mounts.flatMap((mount) => (mount.type === "bind" ? [mount.source] : []));
  await Promise.allSettled(sources.map((source) => mkdir(source, { recursive: true })));
}
