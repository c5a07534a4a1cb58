// CDI specs say what a container needs in order to use a device. The engine applies the machine's spec to a node. For
// the node's containerd to do the same for a pod, it needs a spec that has each thing where the node has it.
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import * as z from "zod";

const edits = z.looseObject({
  deviceNodes: z
    .array(z.looseObject({ path: z.string(), hostPath: z.string().optional(), major: z.number().optional() }))
    .nullish(),
  mounts: z
    .array(z.looseObject({ hostPath: z.string(), containerPath: z.string(), type: z.string().optional() }))
    .nullish(),
  hooks: z.array(z.looseObject({ path: z.string() })).nullish(),
});

const spec = z.looseObject({
  cdiVersion: z.string(),
  kind: z.string(),
  containerEdits: edits.nullish(),
  devices: z.array(z.looseObject({ name: z.coerce.string(), containerEdits: edits })),
});

type Edits = z.infer<typeof edits>;
export type Spec = z.infer<typeof spec>;

/** Engines pass over a file that is no spec, and so does this. JSON is YAML too. */
export function parseSpec(text: string): Spec | undefined {
  try {
    return spec.safeParse(parse(text, { logLevel: "error" })).data;
  } catch {
    return undefined;
  }
}

export function deviceNames(specs: readonly Spec[]): string[] {
  return specs.flatMap(({ kind, devices }) => devices.map(({ name }) => `${kind}=${name}`));
}

/** The specs, each with only those of the named devices that no later one has too. */
export function specsFor(specs: readonly Spec[], names: readonly string[]): Spec[] {
  return specs
    .map((each, index) => {
      const overridden = deviceNames(specs.slice(index + 1));
      const isWanted = (name: string): boolean => names.includes(name) && !overridden.includes(name);
      return { ...each, devices: each.devices.filter(({ name }) => isWanted(`${each.kind}=${name}`)) };
    })
    .filter(({ devices }) => devices.length > 0);
}

/**
 * The specs for a node that was given the named devices. They also have each device that those include: a node is
 * given `nvidia.com/gpu=all`, but a pod is given one GPU, by its index or its UUID.
 */
export function specsInNode(specs: readonly Spec[], names: readonly string[]): Spec[] {
  const given = specsFor(specs, names);
  const present = given.flatMap(editsOf).flatMap(filesOf);
  const isIncluded = (
    { containerEdits }: Spec["devices"][number],
    { containerEdits: common }: Spec,
  ): boolean =>
    filesOf(containerEdits).length > 0 &&
    [containerEdits, common ?? {}]
      .flatMap(filesOf)
      .every((file) => present.some((other) => isDeepStrictEqual(file, other)));
  const included = deviceNames(
    specs
      .filter(({ kind }) => given.some((each) => each.kind === kind))
      .map((each) => ({ ...each, devices: each.devices.filter((device) => isIncluded(device, each)) })),
  );
  return specsFor(specs, [...names, ...included]).map((each) => ({
    ...each,
    containerEdits: each.containerEdits ? fromNode(each.containerEdits) : undefined,
    devices: each.devices.map((device) => ({ ...device, containerEdits: fromNode(device.containerEdits) })),
  }));
}

/** The programs that the specs run while a container is set up. */
export function hookPrograms(specs: readonly Spec[]): string[] {
  return [...new Set(specs.flatMap(editsOf).flatMap(({ hooks }) => hooks?.map(({ path }) => path) ?? []))];
}

/** The files of the machine that an engine fails without. A device that has its numbers is made from those. */
export function requiredFiles(specs: readonly Spec[]): string[] {
  const paths = specs
    .flatMap(editsOf)
    .flatMap(({ deviceNodes, mounts }) => [
      ...(deviceNodes ?? []).flatMap(({ path, hostPath = path, major }) => (major ? [] : [hostPath])),
      ...(mounts ?? []).filter(isBind).map(({ hostPath }) => hostPath),
    ]);
  return [...new Set([...paths, ...hookPrograms(specs)])];
}

function editsOf({ containerEdits, devices }: Spec): Edits[] {
  return [containerEdits ?? {}, ...devices.map((device) => device.containerEdits)];
}

function filesOf({ deviceNodes, mounts }: Edits): object[] {
  return [...(deviceNodes ?? []), ...(mounts ?? [])];
}

function fromNode({ deviceNodes, mounts, ...others }: Edits): Edits {
  return {
    ...others,
    deviceNodes: deviceNodes?.map((node) => ({ ...node, hostPath: undefined })),
    mounts: mounts?.map((mount) => (isBind(mount) ? { ...mount, hostPath: mount.containerPath } : mount)),
  };
}

function isBind({ type = "bind", hostPath }: NonNullable<Edits["mounts"]>[number]): boolean {
  return hostPath.startsWith("/") && ["bind", "none", ""].includes(type);
}
