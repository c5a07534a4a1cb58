// From nodes that have booted again to a working cluster. A start, a restore and a repeated create all end here.
import type { Cancel } from "../../base/cancel.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import type { ReadyOptions } from "../../contract/operations.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { refitFlags } from "../../plan/kubeadm/reservation.ts";
import { ownSettings } from "../../plan/nodes.ts";
import { isApiOnly } from "../cluster/api-only.ts";
import type { Members } from "../cluster/members.ts";
import { readRecord } from "../cluster/record.ts";
import { addonsReady, announceAddons } from "../context/addons.ts";
import type { Context, LiveCluster, Run } from "../context/context.ts";
import { connectApi } from "../kubernetes/api.ts";
import {
  apiReady,
  controllersWork,
  readyTimeout,
  usable,
  waitFor,
  waitForControllers,
  waitUntilReady,
} from "../kubernetes/readiness.ts";
import { KUBELET_FLAGS, type NodeHandle } from "../node/handle.ts";
import { confirmPorts } from "../provision/confirm-ports.ts";
import { protectCluster } from "../remake/protect.ts";
import { bridgeApiService, findServiceSubnet } from "../speedups/service-bridge.ts";
import { renewCertificates } from "./certificates.ts";
import {
  kubeletReported,
  podsReported,
  releaseDeadLeases,
  servicesSettled,
  waitForControlPlanes,
} from "./waits.ts";

export const BOOTS_AT_ONCE = 16;
/** By then the leases have run out by themselves. */
const LEASE_LIMIT_MS = 15_000;

export interface ResumeOptions extends ReadyOptions {
  /** kind's `--wait`. */
  readonly waitMs?: number | undefined;
  /** The names of nodes that never stopped. */
  readonly stillRunning?: readonly string[];
  /** Runs beside the rest, once every certificate is valid. */
  readonly onRenewed?: (run: Run) => Promise<void>;
}

export function resumeCluster(run: Run, members: Members, options: ResumeOptions): Promise<LiveCluster> {
  const { nodes, controlPlane } = members;
  return run.together(async (run) => {
    const renewed = run.start((run) =>
      run.map(nodes, (node, run) => renewCertificates(run, node, controlPlane), { limit: BOOTS_AT_ONCE }),
    );
    // The record is read only now, since not every engine can read a stopped container's files.
    const record = await readRecord(controlPlane, run);
    const isPlain = record?.config.extensions.plain ?? false;
    const fitted = run.start((run) => record && fitToHost(run, nodes, record));
    const booted = nodes.filter(({ name }) => !options.stillRunning?.includes(name));
    const hasNodes = !isApiOnly(record);
    if (hasNodes && !isPlain)
      void run.start((run) => run.optional("bridge", (run) => bridgeNodes(run, booted, { members, record })));

    await renewed;
    if (options.onRenewed) void run.start(options.onRenewed);
    const saved = run.start(async (run) => {
      await fitted;
      if (record) await protectCluster(run, members, record);
    });
    const live = await run.step("Waiting for the API server", async ({ signal, progress }) => {
      const api = await connectApi(members, { signal, isStarting: true });
      await waitFor([apiReady(api)], { signal, progress, timeoutMs: readyTimeout(options) });
      return { members, api };
    });

    if (hasNodes) void run.start((run) => waitForControlPlanes(run, live, options.waitMs));
    const released = run.start((run) => (isPlain ? undefined : releaseLeases(run, live)));
    if (record) {
      await fitted;
      const event = { record, timeoutMs: readyTimeout(options) };
      await run.map(await run.scope.features(), async (hooks, run) => hooks.apiStarted?.(run, live, event));
      void run.start((run) => announceAddons(run, record));
    }
    void run.start((run) => waitUntilResumed(run, live, { options, record }));

    await Promise.all([saved, released]);
    await run.hooks((hooks) => hooks.startEnding?.(run, nodes));
    return confirmPorts(run, live);
  });
}

/** The wait behind `--ready`. */
async function waitUntilResumed(
  context: Context,
  { members: { nodes }, api }: LiveCluster,
  { options, record }: { readonly options: ReadyOptions; readonly record: ClusterRecord | undefined },
): Promise<void> {
  if ((options.ready ?? false) === false) return;
  const addons = record ? addonsReady(context, record) : [];
  if (isApiOnly(record)) return waitForControllers(context, options, [...controllersWork(api), ...addons]);
  await waitUntilReady(context, options, [
    ...nodes.flatMap((node) => [kubeletReported(api, node), podsReported(api, node)]),
    ...usable(api, nodes),
    ...nodes.map((node) => servicesSettled(api, node)),
    ...addons,
  ]);
}

/** The host may have another size or address than when the nodes last ran. */
export async function fitToHost(
  run: Run,
  nodes: readonly NodeHandle[],
  record: ClusterRecord,
): Promise<void> {
  await run.map(nodes, (node, run) => refitReservation(run.provider, node, run), { limit: BOOTS_AT_ONCE });
  await run.hooks((hooks) => hooks.nodesStarted?.(run, { nodes, record }));
}

/** A limited node's allocatable goes by the machine's size. */
async function refitReservation(provider: Provider, node: NodeHandle, options: Cancel): Promise<void> {
  const { limits } = ownSettings(node.container.labels);
  if (!limits) return;
  const flags = String(await node.readFile(KUBELET_FLAGS, options));
  const content = refitFlags(flags, { limits, machine: await provider.info(options) });
  if (content === flags) return;
  await node.writeFiles([{ path: KUBELET_FLAGS, content }], options);
  await node.run({ argv: ["systemctl", "restart", "--no-block", "kubelet"] }, options);
}

async function bridgeNodes(
  context: Context,
  nodes: readonly NodeHandle[],
  { members, record }: { readonly members: Members; readonly record: ClusterRecord | undefined },
): Promise<void> {
  const serviceSubnet =
    record?.config.cluster.networking.serviceSubnet ??
    (await findServiceSubnet(members.controlPlane, context));
  if (serviceSubnet === undefined) return;
  await context.map(nodes, (node, context) => bridgeApiService(node, { members, serviceSubnet }, context), {
    limit: BOOTS_AT_ONCE,
  });
}

/** Spares the control plane's programs, and then the addons', from waiting out the leases of their former selves. */
async function releaseLeases(context: Context, { members, api }: LiveCluster): Promise<void> {
  // Several control planes answer unevenly while etcd elects its leader, so a failure is tried again.
  const release = (signal: AbortSignal): Promise<undefined> =>
    releaseDeadLeases(api, members.controlPlanes, { signal }).then(() => undefined);
  await context.optional("release-leases", ({ signal }) =>
    waitFor([release], { signal, timeoutMs: LEASE_LIMIT_MS }),
  );
  const { scope, cluster, provider, signal, emit } = context;
  for (const addon of scope.addons)
    await context.optional(addon.key, () => addon.speedUpStart?.({ cluster, provider, api, signal, emit }));
}
