import {
  findProgram,
  KindredError,
  type Cancel,
  type Container,
  type EngineLocation,
  type Provider,
  type ProviderOptions,
} from "@kindred/core/provider";
import { withCachedImages } from "./cached-images.ts";
import { remembered } from "./cancellation.ts";

export interface Transports {
  /** The engine's name, which is also its client's. */
  readonly name: string;
  readonly env: NonNullable<ProviderOptions["env"]>;
  /** The provider for a machine whose client is at `path`. */
  readonly cli: (options: Cancel & { readonly path: string }) => Provider | Promise<Provider>;
  readonly socket: (options: Cancel) => Promise<Provider>;
}

/**
 * A provider that chooses its transport at the first call. The client comes first, since it carries the
 * user's contexts, credential helpers and SSH settings.
 */
export function cliOrSocket({ name, env, cli, socket }: Transports): Provider {
  const chosen = remembered(async (options) => {
    const path = findProgram(name, env);
    return path === undefined ? socket(options) : cli({ ...options, path });
  });

  /** Every call of the contract ends with its options. */
  function call<A extends [...unknown[], Cancel], R>(
    pick: (provider: Provider) => (...args: A) => Promise<R>,
  ) {
    return async (...args: A): Promise<R> => pick(await chosen(args.at(-1) as Cancel))(...args);
  }
  function unsupported(): never {
    throw new KindredError("UNSUPPORTED", `The provider ${name} lacks this call`);
  }
  function stream<A extends [...unknown[], Cancel], R>(
    pick: (provider: Provider) => (...args: A) => AsyncIterable<R>,
  ) {
    return async function* (...args: A): AsyncGenerator<R> {
      yield* pick(await chosen(args.at(-1) as Cancel))(...args);
    };
  }

  const locate = async (options: Cancel): Promise<EngineLocation> =>
    (await (await chosen(options)).locate?.(options)) ?? { variables: {} };

  return withCachedImages({
    name,
    locate,
    ping: call((provider) => provider.ping.bind(provider)),
    info: async (options) => ({
      host: (await locate(options)).host,
      ...(await (await chosen(options)).info(options)),
    }),
    containers: {
      list: call(({ containers }) => containers.list.bind(containers)),
      async inspect(names, options) {
        const found = await (await chosen(options)).containers.inspect(names, options);
        const { host } = await locate(options);
        return host === undefined ? found : found.map((container) => onRemoteHost(container, host));
      },
      create: call(({ containers }) => containers.create.bind(containers)),
      start: call(({ containers }) => containers.start.bind(containers)),
      unpause: async (container, options) => (await chosen(options)).containers.unpause?.(container, options),
      reattach: async (container, attachment, options) =>
        (await chosen(options)).containers.reattach?.(container, attachment, options),
      setLimits: call(({ containers }) => containers.setLimits?.bind(containers) ?? unsupported),
      rename: call(({ containers }) => containers.rename?.bind(containers) ?? unsupported),
      stop: call(({ containers }) => containers.stop.bind(containers)),
      remove: call(({ containers }) => containers.remove.bind(containers)),
      exec: call(({ containers }) => containers.exec.bind(containers)),
      logs: stream(({ containers }) => containers.logs.bind(containers)),
      processes: call(({ containers }) => containers.processes.bind(containers)),
      copyIn: call(({ containers }) => containers.copyIn.bind(containers)),
      copyOut: stream(({ containers }) => containers.copyOut.bind(containers)),
    },
    networks: {
      list: async (labels, options) => (await chosen(options)).networks.list?.(labels, options) ?? [],
      inspect: call(({ networks }) => networks.inspect.bind(networks)),
      create: call(({ networks }) => networks.create.bind(networks)),
      remove: call(({ networks }) => networks.remove.bind(networks)),
    },
    volumes: {
      list: call(({ volumes }) => volumes.list.bind(volumes)),
      create: call(({ volumes }) => volumes.create.bind(volumes)),
      remove: call(({ volumes }) => volumes.remove.bind(volumes)),
    },
    images: {
      inspect: call(({ images }) => images.inspect.bind(images)),
      pull: call(({ images }) => images.pull.bind(images)),
      save: stream(({ images }) => images.save.bind(images)),
      commit: call(({ images }) => images.commit?.bind(images) ?? unsupported),
      remove: call(({ images }) => images.remove?.bind(images) ?? unsupported),
    },
  });
}

function onRemoteHost(container: Container, remoteHost: string): Container {
  const ports = container.ports.map((port) =>
    ["", "0.0.0.0", "::"].includes(port.hostAddress) ? { ...port, remoteHost } : port,
  );
  return { ...container, ports };
}

/** Whether an engine at this address, such as `unix:///run/engine.sock`, publishes ports on this machine. */
export function isLocalAddress(address: string): boolean {
  return /^(unix|npipe):|^\w+:\/\/([^@/]*@)?(localhost|127\.[\d.]+|\[::1\])([:/]|$)/.test(address);
}

/** The machine that an engine's address names, unless it is this one. */
export function remoteHostOf(address: string): string | undefined {
  if (isLocalAddress(address) || !URL.canParse(address)) return undefined;
  const host = new URL(address).hostname.replace(/^\[|\]$/g, "");
  return ["", "0.0.0.0", "::"].includes(host) ? undefined : host.toLowerCase();
}
