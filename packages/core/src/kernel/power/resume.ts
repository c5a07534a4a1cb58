import { mapConcurrently } from "../../base/concurrency.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import type { ReadyOptions } from "../../contract/operations.ts";
import { announceEndpoints } from "../context/addons.ts";
import { readRecord } from "../cluster/record.ts";
import { connectApi } from "../kubernetes/api.ts";
import { nameHostInDns } from "../../features/host-name/dns.ts";
import {
  addonsReady,
  apiReady,
  type Condition,
  readyStep,
  readyTimeout,
  usable,
  waitFor,
} from "../kubernetes/readiness.ts";
import type { NodeHandle } from "../node/handle.ts";
import { nameHost } from "../../features/host-name/nodes.ts";
import type { Call, LiveCluster } from "../run/call.ts";
import { confirmPortsStep } from "../provision/confirm-ports.ts";
import { protectCluster } from "../remake/protect.ts";
import { bridgeApiService, findServiceSubnet } from "../speedups/service-bridge.ts";
import { renewCertificates } from "./certificates.ts";
import { resumePorts } from "../../features/ports/reopen.ts";
import { kubeletReported, podsReported, releaseDeadLeases } from "./reported-since-boot.ts";
import { refitReservation } from "./reservation.ts";
import { servicesSettled } from "./services-settled.ts";
import { releaseSimulatedNodes } from "./simulated-nodes.ts";

export const BOOTS_AT_ONCE = 16;
/** By then the leases have run out by themselves. */
const LEASE_PATIENCE_MS = 15_000;

/** A cluster that is coming back, after a start or a restore. The caller's step `nodes` sets its members. */
export interface Resume extends Call, LiveCluster, ReadyOptions {
  /** The names of nodes that never stopped. */
  readonly stillRunning: readonly string[];
}

/** From booted nodes to a working cluster. */
export function resumeSteps(resume: Resume): Step[] {
  const { members, api } = resume;
  // It stays absent if kind made the cluster.
  let record: ClusterRecord | undefined;
  let hostAddress: string | undefined;
  const conditions = (): Condition[] => {
    const { nodes } = members.value;
    return [
      ...nodes.flatMap((node) => [kubeletReported(api.value, node), podsReported(api.value, node)]),
      ...usable(api.value, nodes),
      ...nodes.map((node) => servicesSettled(api.value, node)),
      ...(record ? addonsReady({ ...resume, record }) : []),
    ];
  };
  const isPlain = (): boolean => record?.config.extensions.plain ?? false;
  return [
    // Only now, since not every engine can read a stopped container's files.
    {
      id: "record",
      needs: ["nodes"],
      run: async (context) => (record = await readRecord(members.value.controlPlane, context)),
    },
    {
      id: "certificates",
      needs: ["nodes"],
      run(context) {
        const { nodes, controlPlane } = members.value;
        const renew = (node: NodeHandle, signal: AbortSignal): Promise<void> =>
          renewCertificates(node, controlPlane, { ...context, signal });
        return mapConcurrently(nodes, renew, { signal: context.signal, limit: BOOTS_AT_ONCE });
      },
    },
    {
      id: "fit-to-host",
      needs: ["record"],
      run: async (context) => (hostAddress = record && (await fitToHost(resume, record, context))),
    },
    {
      id: "protect",
      needs: ["certificates", "fit-to-host"],
      run: (context) => record && protectCluster({ ...resume, ...context }, members.value, record),
    },
    {
      id: "bridge",
      needs: ["record"],
      skip: isPlain,
      optional: true,
      run: (context) => bridgeNodes(resume, record, context),
    },
    {
      id: "api",
      title: "Waiting for the API server",
      needs: ["certificates"],
      async run(context) {
        api.value = await connectApi(members.value, { ...context, isStarting: true });
        await waitFor([apiReady(api.value)], { ...context, timeoutMs: readyTimeout(resume) });
      },
    },
    {
      id: "release-leases",
      needs: ["api", "record"],
      skip: isPlain,
      optional: true,
      // Several control planes answer unevenly while etcd elects its leader.
      run: (context) => {
        const release = (signal: AbortSignal): Promise<undefined> =>
          releaseDeadLeases(api.value, members.value.controlPlanes, { signal }).then(() => undefined);
        return waitFor([release], { ...context, timeoutMs: LEASE_PATIENCE_MS });
      },
    },
    {
      id: "release-simulated-nodes",
      needs: ["release-leases"],
      skip: isPlain,
      optional: true,
      run: (context) => releaseSimulatedNodes(api.value, members.value.nodes, context),
    },
    {
      id: "name-host-in-dns",
      needs: ["api", "fit-to-host"],
      run(context) {
        const rename = async (signal: AbortSignal): Promise<undefined> => {
          if (hostAddress) await nameHostInDns(api.value, hostAddress, { signal, onlyIfNamed: true });
        };
        return waitFor([rename], { ...context, timeoutMs: readyTimeout(resume) });
      },
    },
    {
      id: "addons",
      needs: ["api", "record"],
      run: ({ signal }) =>
        resume.run.hooks(
          (hooks) =>
            record &&
            hooks.apiStarted?.(resume.run.until(signal), { members: members.value, api: api.value }, record),
        ),
    },
    // This late, so that a port that has been taken keeps nothing else from starting.
    {
      id: "ports",
      needs: ["addons", "protect", "name-host-in-dns", "release-simulated-nodes"],
      run: (context) => resumePorts({ ...resume, ...context }, members.value.nodes),
    },
    { ...confirmPortsStep(resume), needs: ["ports"] },
    { ...readyStep(resume, conditions), needs: ["api", "addons"] },
    {
      id: "endpoints",
      needs: ["addons"],
      run: (context) => record && announceEndpoints({ ...resume, ...context, record }),
    },
  ];
}

/** The host may have another size or address than when the nodes last ran. Resolves with its address. */
async function fitToHost(
  { provider, members }: Resume,
  { config }: ClusterRecord,
  { signal }: StepContext,
): Promise<string | undefined> {
  const setting = { networking: config.cluster.networking, engine: await provider.info({ signal }) };
  const fit = async (node: NodeHandle, signal: AbortSignal): Promise<string | undefined> => {
    await refitReservation(provider, node, { signal });
    return nameHost(node, setting, { signal });
  };
  return (await mapConcurrently(members.value.nodes, fit, { signal, limit: BOOTS_AT_ONCE }))[0];
}

async function bridgeNodes(
  resume: Resume,
  record: ClusterRecord | undefined,
  { signal }: StepContext,
): Promise<void> {
  const members = resume.members.value;
  const serviceSubnet =
    record?.config.cluster.networking.serviceSubnet ??
    (await findServiceSubnet(members.controlPlane, { signal }));
  if (serviceSubnet === undefined) return;
  await mapConcurrently(
    members.nodes.filter(({ name }) => !resume.stillRunning.includes(name)),
    (node, signal) => bridgeApiService(node, { members, serviceSubnet }, { signal }),
    { signal, limit: BOOTS_AT_ONCE },
  );
}
