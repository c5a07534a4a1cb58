import { KindredError, type EngineInfo, type Volumes } from "@kindred/core/provider";
import { hasLabels } from "../../dialect/labels.ts";
import { fakeContainers } from "./containers.ts";
import { fakeImages, toSeed } from "./images.ts";
import { fakeNetworks } from "./networks.ts";
import { State, beginCall } from "./state.ts";
import type { FakeOptions, FakeProvider } from "./types.ts";

const INFO: EngineInfo = {
  version: "1.0.0",
  via: "memory",
  architecture: "amd64",
  rootless: false,
  cgroupVersion: 2,
  capabilities: {
    copiesWhileStopped: true,
    fixedAddresses: true,
    picksHostPorts: true,
    publishesLocally: true,
  },
  raw: {},
};

/** An engine in memory, for unit tests. It keeps state as a real one does, but runs no programs. */
export function fakeProvider(options: FakeOptions = {}): FakeProvider {
  const state = new State();
  state.images.push(...(options.images ?? []).map(toSeed));
  const info = { ...INFO, ...options.info };
  return {
    name: options.name ?? "fake",
    ping: (cancel) => beginCall(cancel).then(() => ({ version: info.version, via: info.via })),
    info: (cancel) => beginCall(cancel).then(() => info),
    containers: fakeContainers(state, options, info.capabilities),
    networks: fakeNetworks(state),
    volumes: fakeVolumes(state),
    images: fakeImages(state, options),
    container: (name) => state.get(name),
  };
}

function fakeVolumes({ volumes, containers }: State): Volumes {
  return {
    async list(wanted, options) {
      await beginCall(options);
      return [...volumes].flatMap(([name, { labels }]) =>
        hasLabels(labels, wanted) ? [{ name, labels }] : [],
      );
    },
    async create({ name, labels }, options) {
      await beginCall(options);
      if (!volumes.has(name)) volumes.set(name, { labels, files: new Map() });
    },
    async remove(name, options) {
      await beginCall(options);
      if ([...containers].some((container) => container.volumes.some((volume) => volume.name === name))) {
        throw new KindredError("VOLUME_IN_USE", `A container uses volume "${name}"`);
      }
      volumes.delete(name);
    },
  };
}
