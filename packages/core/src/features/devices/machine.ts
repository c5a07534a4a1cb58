// What the engine's machine has for a config's devices. That may not be this machine, so a container looks.
import { randomBytes } from "node:crypto";
import { KindredError } from "../../base/errors.ts";
import { nearest, quote } from "../../base/wording.ts";
import type { Config } from "../../contract/config.ts";
import { CALL_LABEL, OWNER_LABEL } from "../../contract/names.ts";
import type { Device, EngineInfo } from "../../contract/provider/index.ts";
import type { Context, Run } from "../../kernel/context/context.ts";
import { pullImage } from "../../kernel/images/pull.ts";
import { inspectContainer, nodeHandle } from "../../kernel/node/handle.ts";
import { allDevices, GPU_KIND } from "../../plan/devices.ts";
import {
  deviceNames,
  hookPrograms,
  parseSpec,
  requiredFiles,
  type Spec,
  specsFor,
  specsInNode,
} from "./cdi.ts";
import script from "./scripts/read-machine.sh";

const ROOT = "/machine";
const NAMES_SHOWN = 8;

export interface MachineDevices {
  /** All that it has, in the order in which they override each other. */
  readonly specs: readonly Spec[];
  /** What the config's CDI devices run as hooks, by path. */
  readonly programs: ReadonlyMap<string, Buffer>;
}

type Execute = (...argv: string[]) => Promise<string>;

/** Rejects unless the engine can give a node each of the config's devices. `image` is any node's. */
export async function lookAtMachine(
  context: Context,
  config: Config,
  image: string,
): Promise<MachineDevices> {
  const devices = allDevices(config);
  const names = cdiNames(devices);
  const engine = await context.provider.info(context);
  requireSupport(context, engine, names);

  return withProbe(context, image, async (run) => {
    const read = async (command: string, paths: readonly string[]): Promise<string[]> =>
      paths.length === 0
        ? []
        : (await run("bash", "-c", script, "read-machine.sh", ROOT, command, ...paths)).split("\0");

    const sources = devices.flatMap((device) => (device.type === "host" ? [device.source] : []));
    const types = await read("types", sources);
    for (const [index, path] of sources.entries())
      if (types[index] !== "device") throw noDevice(path, types[index]);
    if (names.length === 0) return { specs: [], programs: new Map() };

    const folders = engine.cdiSpecDirs ?? [];
    const specs = (await read("specs", folders)).flatMap((text) => parseSpec(text) ?? []);
    const known = deviceNames(specs);
    for (const name of names) if (!known.includes(name)) throw unknownName(name, known, folders);
    const required = requiredFiles(specsFor(specs, names));
    const missing = required[(await read("types", required)).indexOf("missing")];
    if (missing !== undefined) throw outdatedSpec(missing, names);
    if (/ v?1\.[0-6]\./.test(await run("containerd", "--version"))) throw containerdTooOld(image);

    const paths = hookPrograms(specsInNode(specs, names));
    const contents = await read("files", paths);
    return {
      specs,
      programs: new Map(paths.map((path, at) => [path, Buffer.from(contents[at] ?? "", "base64")])),
    };
  });
}

export function cdiNames(devices: readonly Device[]): string[] {
  return devices.flatMap((device) => (device.type === "cdi" ? [device.name] : []));
}

function requireSupport({ provider }: Context, engine: EngineInfo, [cdiName]: readonly string[]): void {
  if (!engine.capabilities.passesDevices) {
    throw new KindredError("UNSUPPORTED", `the provider "${provider.name}" cannot give devices to a node`, {
      remedy: "Leave out the devices, or upgrade the provider.",
    });
  }
  if (cdiName === undefined || engine.cdiSpecDirs?.length) return;
  const message = `${provider.name} ${engine.version} does not have CDI turned on, which the device ${cdiName} needs`;
  const remedy =
    'docker has it from 28.2, and from 26 with `"features": { "cdi": true }` in daemon.json. ' +
    "podman always has it, and nerdctl from 2.1.";
  throw new KindredError("UNSUPPORTED", message, { remedy });
}

/** The probe is a machine, as a node is, so that it may read all that a node could. */
async function withProbe<T>(
  context: Context | Run,
  image: string,
  look: (run: Execute) => Promise<T>,
): Promise<T> {
  const { provider, cluster, signal, progress } = context;
  await pullImage(provider, image, { signal, onProgress: progress });
  const spec = {
    name: `kindred-devices-${randomBytes(4).toString("hex")}`,
    image,
    // After a kill, the next command finds it by the call. A dry run has none.
    labels: { [OWNER_LABEL]: cluster.name, ...("callId" in context && { [CALL_LABEL]: context.callId }) },
    machine: true,
    argv: ["sleep", "600"],
    mounts: [{ type: "bind", source: "/", target: ROOT, readOnly: true } as const],
  };
  try {
    // Not cancellable, or the container could appear after its removal.
    await provider.containers.create(spec, {});
    await provider.containers.start(spec.name, context);
    const probe = nodeHandle(provider, await inspectContainer(provider, spec.name, context), {
      neverBoots: true,
    });
    return await look((...argv) => probe.run({ argv }, context));
  } finally {
    await provider.containers.remove(spec.name, {});
  }
}

function noDevice(path: string, type: string | undefined): KindredError {
  const [message, remedy] =
    type === "file"
      ? [`${quote(path)} is not a device`, "To give a node a file or a socket, list it under extraMounts."]
      : [
          `the engine's machine has no device ${quote(path)}`,
          "Plug it in, or load its driver. An engine in a virtual machine has only that machine's devices.",
        ];
  return new KindredError("DEVICE_NOT_FOUND", message, { remedy });
}

function unknownName(name: string, known: readonly string[], folders: readonly string[]): KindredError {
  const ofKind = known.filter((other) => other.split("=")[0] === name.split("=")[0]);
  const meant = ofKind.length > 0 ? ofKind : [nearest(name, known) ?? []].flat();
  const remedy =
    meant.length > 0
      ? `It has ${meant.slice(0, NAMES_SHOWN).join(", ")}${meant.length > NAMES_SHOWN ? " and more" : ""}.`
      : howToWriteSpec([name]);
  const message = `the engine's machine has no CDI device ${name}: no spec in ${folders.join(" or ")} names it`;
  return new KindredError("DEVICE_NOT_FOUND", message, { remedy });
}

function outdatedSpec(path: string, names: readonly string[]): KindredError {
  const message = `the CDI spec of ${names.join(", ")} needs ${quote(path)}, which the engine's machine does not have`;
  return new KindredError("DEVICE_NOT_FOUND", message, { remedy: howToWriteSpec(names) });
}

function howToWriteSpec(names: readonly string[]): string {
  return names.some((name) => name.startsWith(`${GPU_KIND}=`))
    ? "Install the NVIDIA Container Toolkit there, and run `sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml`."
    : "Write the spec with the tool of the device's vendor, and check that the device is plugged in.";
}

function containerdTooOld(image: string): KindredError {
  return new KindredError(
    "UNSUPPORTED",
    `the containerd of image "${image}" cannot give CDI devices to pods`,
    {
      remedy: "Use a node image with containerd 1.7 or later, such as the latest of that Kubernetes version.",
    },
  );
}
