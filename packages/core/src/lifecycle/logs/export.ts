import { mkdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { KindredError, messageOf } from "../../base/errors.ts";
import { type CallOptions, emitterOf } from "../../base/events.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import { VERSION } from "../../base/version.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Scope } from "../../contract/scope.ts";
import { runHooks } from "../../parts/addon-hooks.ts";
import { clusterNotFound } from "../../parts/cluster/discovery.ts";
import { listContainers } from "../../parts/cluster/members.ts";
import { readRecord } from "../../parts/cluster/record.ts";
import { isKnownBooted } from "../../parts/node/boot-gate.ts";
import { type Collector, engineCollectors, nodeCollectors, redactedJson } from "./node-logs.ts";

const COLLECTORS_AT_ONCE = 12;

export async function exportLogs(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & {
    readonly directory: string;
    /** Takes only the engine's logs of a node that has not been seen to boot, as it may never. */
    readonly skipUnbooted?: boolean;
  },
): Promise<void> {
  const { directory, signal } = options;
  const emit = emitterOf(options);
  const provider = await scope.provider(options);
  const nodes = await listContainers(provider, cluster.name, { signal });
  if (nodes.length === 0) throw await clusterNotFound(provider, cluster.name, { signal });

  for (const { name, running } of nodes) {
    await mkdir(join(directory, name), { recursive: true }).catch((cause: unknown) => {
      throw new KindredError("LOGS_UNWRITABLE", `cannot write logs to ${directory}: ${messageOf(cause)}`, {
        remedy: "Name a directory that you can write to.",
      });
    });
    if (!running)
      emit({ type: "info", message: `${name} is stopped: skipped all but its serial log and inspect data` });
  }

  const addonLogs: Collector = async (signal) => {
    const holder = nodes.find(({ role }) => role !== "external-load-balancer");
    const record = holder && scope.addons.length > 0 ? await readRecord(holder, { signal }) : undefined;
    if (!record) return;
    await runHooks({ scope, cluster, provider, record, signal, emit }, async (addon, context) => {
      for (const [name, text] of Object.entries((await addon.logs?.(context)) ?? {}))
        await writeFile(join(directory, basename(name)), text);
    });
  };
  const collectors: Collector[] = [
    () => writeFile(join(directory, "kind-version.txt"), `kindred v${VERSION}\n`),
    async (signal) => {
      const { raw } = await provider.info({ signal });
      await writeFile(join(directory, `${provider.name}-info.txt`), redactedJson(raw));
    },
    addonLogs,
    ...nodes.flatMap((node) => engineCollectors(node, join(directory, node.name))),
    ...nodes
      .filter(({ running, role }) => running && role !== "external-load-balancer")
      .filter(({ container }) => !options.skipUnbooted || isKnownBooted(provider, container))
      .flatMap((node) => nodeCollectors(node, join(directory, node.name))),
  ];

  const failures = new Set<string>();
  await mapConcurrently(
    collectors,
    (collect, signal) =>
      collect(signal).catch((error: unknown) => failures.add(messageOf(error).split("\n")[0] ?? "")),
    { signal, limit: COLLECTORS_AT_ONCE },
  );
  if (failures.size === 0) return;
  throw new KindredError(
    "LOGS_INCOMPLETE",
    `some logs could not be collected:\n  ${[...failures].join("\n  ")}`,
    {
      remedy: `The rest are in ${directory}.`,
    },
  );
}
