import { once } from "node:events";
import { posix } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import {
  KindredError,
  type Attachment,
  type Capabilities,
  type Container,
  type Containers,
  type ContainerSpec,
  type PortMapping,
} from "@kindred/core/provider";
import { hasLabels } from "../../dialect/labels.ts";
import { checkSpec } from "../../dialect/spec.ts";
import { Output } from "../../streams.ts";
import { archiveOf, entriesOf } from "../archive.ts";
import type { File } from "./files.ts";
import { findImage } from "./images.ts";
import { attach } from "./networks.ts";
import { newId, now, StoredContainer, beginCall, type State } from "./state.ts";
import type { FakeOptions } from "./types.ts";

const DIRECTORIES = { "/etc": 0o755, "/run": 0o755, "/tmp": 0o1777, "/var": 0o755 };
const KILLED = 137;

export function fakeContainers(state: State, script: FakeOptions, capabilities: Capabilities): Containers {
  function getRunning(name: string): StoredContainer {
    const container = state.get(name);
    if (!container.running) throw new KindredError("NOT_RUNNING", `Container "${name}" is not running`);
    return container;
  }

  function networkIdOf({ name }: Attachment): string {
    const network = state.networks.get(name);
    if (!network) throw new KindredError("NOT_FOUND", `There is no network "${name}"`);
    return network.id;
  }

  function getForCopy(name: string): StoredContainer {
    return capabilities.copiesWhileStopped ? state.get(name) : getRunning(name);
  }

  return {
    async list(wanted, options) {
      await beginCall(options);
      return [...state.containers]
        .map(describe)
        .filter(({ labels }) => hasLabels(labels, wanted))
        .map(({ id, name, labels, running, paused }) => ({
          id,
          name,
          labels,
          running,
          ...(paused && { paused }),
        }));
    },

    async inspect(names, options) {
      await beginCall(options);
      return names.flatMap((name) => state.find(name) ?? []).map(describe);
    },

    async create(spec, options) {
      await beginCall(options);
      checkSpec(spec);
      checkCapable(spec, capabilities);
      const image = findImage(state.images, spec.image);
      if (!image) throw new KindredError("NOT_FOUND", `There is no image "${spec.image}"`);
      if (state.find(spec.name)) throw new KindredError("NAME_IN_USE", `Container "${spec.name}" exists`);

      const container = new StoredContainer(spec);
      container.networkId = spec.network && networkIdOf(spec.network);
      for (const [path, mode] of Object.entries(DIRECTORIES))
        container.files.set(path, { mode, uid: 0, gid: 0 });
      for (const [path, content] of Object.entries(image.files ?? {})) container.writeFile(path, content);
      for (const mount of spec.mounts ?? []) {
        if (mount.type !== "volume") continue;
        const name = mount.name ?? newId();
        const volume = state.volumes.get(name) ?? {
          labels: mount.labels ?? {},
          files: new Map<string, File>(),
        };
        state.volumes.set(name, volume);
        container.files.mount(mount.target, volume.files, mount);
        container.volumes.push({ name, target: mount.target, unnamed: mount.name === undefined });
      }
      state.containers.add(container);
      return container.id;
    },

    async start(name, options) {
      await beginCall(options);
      const container = state.get(name);
      if (container.running) return;
      const { network, ports = [] } = container.spec;
      if (network && networkIdOf(network) !== container.networkId) {
        throw new KindredError(
          "NOT_FOUND",
          `The network "${network.name}" is not the one that "${name}" was attached to`,
        );
      }
      const attachment = network && attach(state, network);
      container.ports = publish(state, ports);
      container.attachment = attachment;
      container.running = true;
      container.exitCode = undefined;
      container.startedAt = new Date(now()).toISOString();
      for (const line of script.logs?.(container) ?? []) container.log(line);
    },

    async unpause(name, options) {
      await beginCall(options);
      state.get(name).paused = false;
    },

    async reattach(name, attachment, options) {
      await beginCall(options);
      const container = state.get(name);
      container.networkId = networkIdOf(attachment);
      container.spec = { ...container.spec, network: attachment };
      container.attachment = attachment;
    },

    async stop(name, options) {
      await beginCall(options);
      state.get(name).exit(options.graceSeconds === 0 ? KILLED : 0);
    },

    async setLimits(name, limits, options) {
      await beginCall(options);
      const container = state.get(name);
      container.spec = { ...container.spec, limits: { ...container.spec.limits, ...limits } };
    },

    async rename(current, name, options) {
      await beginCall(options);
      const container = state.get(current);
      if (state.find(name)) throw new KindredError("NAME_IN_USE", `Container "${name}" exists`);
      container.spec = { ...container.spec, name };
    },

    async remove(name, options) {
      await beginCall(options);
      const container = state.find(name);
      if (!container) return;
      container.exit(KILLED);
      state.containers.delete(container);
      const inUse = [...state.containers].flatMap(({ volumes }) => volumes.map((volume) => volume.name));
      for (const volume of container.volumes)
        if (volume.unnamed && !inUse.includes(volume.name)) state.volumes.delete(volume.name);
    },

    async exec(name, { argv, stdin = "", stdout, stderr }, { signal }) {
      await beginCall({ signal });
      const container = getRunning(name);
      if (container.paused) throw new KindredError("NOT_RUNNING", `Container "${name}" is paused`);
      const input = await buffer(Readable.from(stdin));
      const answer = await script.exec?.({ container, argv, stdin: input, signal });
      signal?.throwIfAborted();
      const [output, errors] = [new Output(stdout), new Output(stderr)];
      if (answer?.stdout !== undefined) await output.write(Buffer.from(answer.stdout), signal);
      if (answer?.stderr !== undefined) await errors.write(Buffer.from(answer.stderr), signal);
      return { exitCode: answer?.exitCode ?? 0, stdout: output.text, stderr: errors.text };
    },

    async *logs(name, { follow, since, signal }) {
      await beginCall({ signal });
      const container = state.get(name);
      const earliest = since === undefined ? 0 : Date.parse(since);
      for (let next = 0; ;) {
        signal?.throwIfAborted();
        const entry = container.console[next];
        if (entry) {
          next++;
          if (entry.time >= earliest) yield entry.line;
        } else if (follow && container.running) {
          await once(container.events, "change", { signal }).catch(() => signal?.throwIfAborted());
        } else {
          return;
        }
      }
    },

    async processes(name, options) {
      await beginCall(options);
      const container = getRunning(name);
      return [...(script.processes?.(container) ?? [container.spec.argv?.join(" ") ?? "/sbin/init"])];
    },

    async copyIn(name, directory, archive, options) {
      await beginCall(options);
      const { files } = getForCopy(name);
      if (!files.get(directory)) throw new KindredError("NOT_FOUND", `"${name}" has no ${directory}`);
      for (const { name: path, ...file } of await entriesOf(archive))
        files.set(posix.join(directory, path), file);
    },

    async *copyOut(name, path, options) {
      await beginCall(options);
      const found = getForCopy(name).files.under(path);
      if (found.length === 0) throw new KindredError("NOT_FOUND", `"${name}" has no ${path}`);
      yield* archiveOf(
        found.map(([below, file]) => ({ ...file, name: posix.join(posix.basename(path), below) })),
      );
    },
  };
}

function checkCapable({ network, ports = [] }: ContainerSpec, capabilities: Capabilities): void {
  if (!capabilities.fixedAddresses && (network?.ipv4 ?? network?.ipv6) !== undefined) {
    throw new KindredError("FIXED_ADDRESS_UNSUPPORTED", "This engine has no fixed addresses");
  }
  if (!capabilities.picksHostPorts && ports.some(({ hostPort }) => hostPort === undefined)) {
    throw new KindredError("ENGINE_ERROR", "This engine cannot pick a host port");
  }
}

function describe({
  id,
  spec,
  running,
  paused,
  createdAt,
  startedAt,
  exitCode,
  attachment,
  ports,
  volumes,
}: StoredContainer): Container {
  return {
    id,
    name: spec.name,
    labels: spec.labels ?? {},
    running,
    ...(paused && { paused }),
    image: spec.image,
    createdAt,
    startedAt,
    exitCode,
    networks: attachment ? [attachment] : [],
    ports,
    volumes: volumes.map(({ name, target }) => ({ name, target })),
    ...(spec.limits && { limits: spec.limits }),
    raw: { id, name: spec.name },
  };
}

function publish(state: State, ports: readonly PortMapping[]): PortMapping[] {
  const taken = [...state.containers].flatMap((container) => (container.running ? container.ports : []));
  const isWildcard = ({ hostAddress }: PortMapping): boolean => ["", "0.0.0.0", "::"].includes(hostAddress);
  const isTaken = (port: PortMapping): boolean =>
    taken.some(
      (other) =>
        other.hostPort === port.hostPort &&
        other.protocol === port.protocol &&
        (other.hostAddress === port.hostAddress || isWildcard(other) || isWildcard(port)),
    );
  return ports.map((port) => {
    let hostPort = port.hostPort ?? 32768;
    while (port.hostPort === undefined && isTaken({ ...port, hostPort })) hostPort++;
    const published = { ...port, hostPort };
    if (isTaken(published)) throw new KindredError("PORT_IN_USE", `Port ${hostPort} is in use`);
    taken.push(published);
    return published;
  });
}
