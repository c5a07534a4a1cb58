// The addon's part in `update cluster`.
import { isDeepStrictEqual } from "node:util";
import type { AddonContext, ObjectReference } from "@kindred/core";
import { CONTROLLER, DEFAULT_IMAGE, PERMISSIONS } from "./manifests.ts";
import { scale } from "./scale.ts";
import type { SimulatedNodes } from "./settings.ts";
import { STAGE_DEFINITION, STAGES } from "./stages.ts";

type Context = AddonContext<SimulatedNodes>;

/** `scale simulated-nodes` may have installed them, and it leaves no label. */
export const OBJECTS: readonly ObjectReference[] = [
  { apiVersion: "apps/v1", kind: "Deployment", metadata: CONTROLLER },
  ...PERMISSIONS,
  ...STAGES,
  STAGE_DEFINITION,
];

/** A Node keeps the size and the labels that it was made with, so other ones take new Nodes. */
export async function update(context: Context & { readonly previous: SimulatedNodes }): Promise<void> {
  const { cluster, settings, previous, signal, emit } = context;
  const shapeOf = ({ cpu, memory, pods, labels = {} }: SimulatedNodes): unknown => [
    cpu,
    memory,
    pods,
    labels,
  ];
  if (!isDeepStrictEqual(shapeOf(previous), shapeOf(settings))) await removeAllNodes(context);
  const image = settings.image ?? (previous.image === undefined ? undefined : DEFAULT_IMAGE);
  await scale(cluster, { ...settings, image }, { signal, onEvent: emit });
}

export async function removeAllNodes({ cluster, signal, emit }: Context): Promise<void> {
  await scale(cluster, { replicas: 0 }, { signal, onEvent: emit });
}
