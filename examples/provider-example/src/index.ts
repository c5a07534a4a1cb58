import {
  isLocalAddress,
  KindredError,
  readDockerInfo,
  remembered,
  type Cancel,
  type EngineInfo,
  type ProviderFactory,
} from "@kindred/provider-kit";
import {
  apiContainers,
  apiImages,
  apiNetworks,
  apiVolumes,
  containerBody,
  engineApi,
} from "@kindred/provider-kit/api";

/** Runs clusters on the engine that serves docker's API at `EXAMPLE_HOST`. */
const example: ProviderFactory = ({ env = process.env } = {}) => {
  const address = env.EXAMPLE_HOST ?? "unix:///run/example/engine.sock";
  const api = engineApi(address);

  async function readInfo(options: Cancel): Promise<EngineInfo> {
    return {
      ...readDockerInfo(await api.json("GET", "/info", options)),
      via: address,
      capabilities: {
        copiesWhileStopped: true,
        fixedAddresses: true,
        picksHostPorts: true,
        publishesLocally: isLocalAddress(address),
      },
    };
  }

  return {
    name: "example",
    async ping(options) {
      // Saying so keeps this provider out of the way of users who have not set it up.
      if (env.EXAMPLE_HOST === undefined) {
        throw new KindredError("ENGINE_UNAVAILABLE", "EXAMPLE_HOST is not set", {
          remedy: "Set it to the engine's address, such as unix:///var/run/docker.sock.",
        });
      }
      const { version, via } = await readInfo(options);
      return { version, via };
    },
    info: remembered(readInfo),
    containers: apiContainers(api, (spec) =>
      Promise.resolve({ path: "/containers/create", query: { name: spec.name }, body: containerBody(spec) }),
    ),
    networks: apiNetworks(api),
    volumes: apiVolumes(api),
    images: apiImages(api),
  };
};

export default example;
