import { randomBytes } from "node:crypto";
import type { Cancel } from "../../base/cancel.ts";
import { messageOf } from "../../base/errors.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { HOST_FACTS_ARGV, type HostFacts, parseHostFacts } from "./capacity.ts";
import { HOST_NETWORK_ARGV, type HostNetwork, parseHostNetwork } from "./routes.ts";

export type Probe =
  | { readonly facts: HostFacts; readonly network: HostNetwork | undefined }
  /** Why no container could look. */
  | { readonly facts?: undefined; readonly network?: undefined; readonly obstacle: string };

/** Looks at the engine's machine from an unprivileged, throwaway container of the first image that is there. */
export async function probeHost(
  provider: Provider,
  images: readonly string[],
  options: Cancel,
): Promise<Probe> {
  try {
    for (const image of new Set(images)) {
      if (!(await provider.images.inspect(image, options))) continue;
      // Not every engine lets a container share its machine's network.
      return await look(provider, image, true, options).catch(() => look(provider, image, false, options));
    }
    return { obstacle: "the engine has no node image to look from" };
  } catch (error) {
    options.signal?.throwIfAborted();
    return { obstacle: `a container did not run: ${messageOf(error)}` };
  }
}

async function look(
  { containers }: Provider,
  image: string,
  onHostNetwork: boolean,
  options: Cancel,
): Promise<Probe> {
  options.signal?.throwIfAborted();
  const name = `kindred-doctor-${randomBytes(4).toString("hex")}`;
  const read = async (argv: readonly string[]): Promise<string> =>
    (await containers.exec(name, { argv }, options)).stdout;
  try {
    // Not cancellable, or the container could appear after its removal.
    await containers.create(
      { name, image, argv: ["sleep", "60"], ...(onHostNetwork && { network: { name: "host" } }) },
      {},
    );
    await containers.start(name, options);
    return {
      facts: parseHostFacts(await read(HOST_FACTS_ARGV)),
      network: onHostNetwork ? parseHostNetwork(await read(HOST_NETWORK_ARGV)) : undefined,
    };
  } finally {
    await containers.remove(name, {});
  }
}
