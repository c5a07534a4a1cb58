import { KindredError } from "../../base/errors.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { StepResult } from "../../base/steps/result.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import type { Checkpoint, CheckpointOptions } from "../../contract/checkpoints.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Scope } from "../../kernel/context/context.ts";
import type { Call } from "../../kernel/run/call.ts";
import { runPlan } from "../../kernel/run/plan.ts";
import { locate, saveVolumes } from "./store/node-state.ts";
import {
  checkName,
  clearCheckpoint,
  type Manifest,
  readManifests,
  type SavedNode,
  summarize,
  writeManifest,
  writeObjects,
} from "./store/store.ts";
import {
  holdingsOf,
  localVolumes,
  PROVISIONED,
  volumesToSave,
} from "./store/volumes.ts";
import { findMembers, type Members } from "../../kernel/cluster/members.ts";
import { requireRunning } from "../../kernel/cluster/requirements.ts";
import { connectEtcd, type Entry, type Etcd } from "./etcd/client.ts";
import { isIn, isProtobuf, placeOf, REGISTRY } from "./etcd/objects.ts";
import { whilePaused } from "../../kernel/node/pause.ts";
import { listBalancers } from "./balancers.ts";
import { removeCheckpoint } from "./delete.ts";
import { type Resting, waitForRest } from "./rest.ts";
import { restartBeforeSaving } from "./restart.ts";
import { isFleeting, isLeftAlone } from "./rules.ts";
import { NODES_AT_ONCE } from "./workloads.ts";

const DEFAULT_WAIT_MS = 120_000;
/** A rewind looks inside these. */
const OPENED = ["pods", "minions", "persistentvolumes", "leases", "services", "endpointslices"];

interface Saving {
  readonly call: Call;
  readonly name: string;
  readonly members: Members;
  readonly etcd: Etcd;
  readonly restart: readonly string[];
}

export async function createCheckpoint(
  cluster: ClusterAccess,
  scope: Scope,
  options: CheckpointOptions & { readonly name: string },
): Promise<Checkpoint> {
  const { name, waitMs = DEFAULT_WAIT_MS, restart = [], ready = false } = options;
  checkName(name);
  if (!(waitMs >= 0)) throw new KindredError("INVALID_ARGUMENT", `waitMs must be 0 or more, not ${waitMs}`);
  const [manifest, etcd] = [new StepResult<Manifest>(), new StepResult<Etcd>()];
  try {
    await runPlan({ command: "create checkpoint", scope, cluster, options }, async (call) => {
      const members = await findMembers(call.provider, cluster.name, call);
      requireRunning(cluster.name, members.containers);
      if ((await readManifests(members.controlPlane, call)).some((each) => each.name === name)) {
        throw new KindredError(
          "CHECKPOINT_EXISTS",
          `cluster "${cluster.name}" already has a checkpoint "${name}"`,
          {
            remedy: `Choose another name, or delete it with \`kindred delete checkpoint ${name}\`.`,
          },
        );
      }
      etcd.value = await connectEtcd(members.controlPlane, call);
      const nodeNames = await mapConcurrently(
        members.nodes,
        (node, signal) => node.kubernetesName({ signal }),
        {
          signal: call.signal,
          limit: NODES_AT_ONCE,
        },
      );
      const resting: Resting = {
        etcd: etcd.value,
        waitMs,
        ready,
        realNodes: new Set(nodeNames),
        stopped: [],
      };
      const steps: Step[] = [
        {
          id: "rest",
          title: "Waiting for the cluster to come to rest",
          skip: waitMs === 0,
          run: (context) => waitForRest(resting, context),
        },
        {
          id: "restart",
          title: "Restarting containers, so that they save their data",
          skip: restart.length === 0,
          async run(context) {
            const stopped = await restartBeforeSaving(
              { etcd: etcd.value, nodes: members.nodes, restart },
              context,
            );
            if (stopped.length > 0 && waitMs > 0) await waitForRest({ ...resting, stopped }, context);
          },
        },
        {
          id: "save",
          title: "Saving objects and volumes",
          run: async (context) =>
            (manifest.value = await save({ call, name, members, etcd: etcd.value, restart }, context)),
        },
      ];
      return { steps, oneAtATime: true, mustKeepRunning: () => members.nodes };
    });
  } finally {
    if (etcd.isSet) await etcd.value.close();
  }
  return summarize(manifest.value);
}

async function save({ call, name, members, etcd, restart }: Saving, context: StepContext): Promise<Manifest> {
  const { nodes, controlPlane } = members;
  const limits = { signal: context.signal, limit: NODES_AT_ONCE };
  context.onRollback(() => removeCheckpoint(members, name, {}));
  await mapConcurrently(nodes, (node, signal) => clearCheckpoint(node, name, { signal }), limits);

  const createdAt = new Date().toISOString();
  const { revision, entries } = await readRegistry(etcd, context);
  const savedNodes = await describeNodes(members, entries, context);
  const copyVolumes = (): Promise<unknown> =>
    mapConcurrently(
      [...nodes.entries()],
      ([index, node], signal) =>
        saveVolumes(node, holdingsOf(name, savedNodes[index] as SavedNode), { signal }),
      limits,
    );
  // So that a database's files are all of one instant.
  await (savedNodes.some(({ volumes }) => volumes.length > 0)
    ? whilePaused(nodes, copyVolumes)
    : copyVolumes());
  await writeObjects(controlPlane, { name, entries }, context);

  const balancers = (await listBalancers(call, context)).map((each) => each.name);
  const objects = entries.filter(({ value }) => value.length > 0).length;
  const manifest = {
    name,
    createdAt,
    revision,
    objects,
    nodes: savedNodes,
    balancers,
    restart: [...restart],
  };
  const others = nodes.filter((node) => node !== controlPlane);
  await mapConcurrently(others, (node, signal) => writeManifest(node, manifest, { signal }), limits);
  await writeManifest(controlPlane, manifest, context);
  return manifest;
}

/** All at one revision. Of a fleeting key it keeps only the name, to tell it from a new one. */
async function readRegistry(
  etcd: Etcd,
  { signal }: StepContext,
): Promise<{ revision: number; entries: Entry[] }> {
  const { revision, keys } = await etcd.list(REGISTRY, { signal });
  const ours = keys.filter(({ key }) => !isLeftAlone(key));
  const entries: Entry[] = ours.filter(isFleeting).map((state) => ({ ...state, value: Buffer.alloc(0) }));
  const lasting = ours.filter((state) => !isFleeting(state)).map(({ key }) => key);
  for await (const entry of etcd.read(lasting, { revision, signal })) {
    if (!isProtobuf(entry.value) && OPENED.some((folder) => isIn(folder, entry.key)))
      throw unsupported(`encrypts its ${placeOf(entry.key).resource}, or does not store them as protobuf`);
    entries.push(entry);
  }
  if (lasting.length === 0) throw unsupported(`keeps nothing under ${REGISTRY} in etcd`);
  return { revision, entries };
}

function unsupported(reason: string): KindredError {
  return new KindredError(
    "CHECKPOINT_UNSUPPORTED",
    `the API server ${reason}, so the cluster cannot be rewound`,
    {
      remedy: "Leave that setting of the API server at its default, or use `kindred create snapshot`.",
    },
  );
}

async function describeNodes(
  { nodes }: Members,
  entries: readonly Entry[],
  context: StepContext,
): Promise<SavedNode[]> {
  const volumes = localVolumes(entries);
  return mapConcurrently(
    nodes,
    async (node, signal) => {
      const where = await locate(node, [PROVISIONED, ...volumes.map(({ path }) => path)], { signal });
      const { leftOut, ...saved } = volumesToSave(volumes, where);
      for (const path of leftOut) {
        const message = `The files of the volume at ${path} will not be rewound: they are the host's, or the node needs them.`;
        context.emit({ type: "warning", message });
      }
      return { name: node.name, nodeName: await node.kubernetesName({ signal }), ...saved };
    },
    { signal: context.signal, limit: NODES_AT_ONCE },
  );
}
