import {
  cliContainers,
  cliImages,
  cliNetworks,
  cliVolumes,
  containerFlags,
  mountFlag,
  parseRecords,
  parseReport,
  program,
  remembered,
  type ContainerSpec,
  type EngineInfo,
  type Provider,
  type Subnet,
} from "@kindred/provider-kit";
import * as z from "zod/mini";
import { createBindSources } from "./bind-sources.ts";
import { podmanContainers } from "./containers.ts";
import {
  checkVersion,
  isRemote,
  LOG_DRIVER,
  MACHINE_VOLUME_OPTIONS,
  machineNeeds,
  readInfo,
  type Environment,
} from "./engine.ts";
import { errorTexts } from "./error-texts.ts";
import { readNetwork, unlessAttached } from "./networks.ts";
import { podmanImages, restateStopSignal } from "./references.ts";
import { isExportHelper } from "./volume-export.ts";

const Version = z.object({ Version: z.string() });
const Versions = z.object({ Client: Version, Server: z.nullish(Version) });

/** `host` is the engine's machine, if that is known to be another. */
export function overCli(env: Environment, host?: string): Provider {
  // The warning would end up in the error output of every command that runs in a container.
  const cli = program("podman", { ...env, PODMAN_IGNORE_CGROUPSV1_WARNING: "1" }, errorTexts);

  const info = remembered(async (options) => {
    const [report] = parseRecords(await cli.run(["info", "--format", "json"], options));
    // Off Linux the engine is in a podman machine, which forwards its ports.
    return readInfo(report, cli.name, (remote) =>
      env.CONTAINER_HOST || env.CONTAINER_CONNECTION
        ? host === undefined
        : !remote || process.platform !== "linux",
    );
  });

  const networks = cliNetworks(cli, readNetwork);
  return {
    name: "podman",
    async ping(options) {
      const [report] = parseRecords(await cli.run(["version", "--format", "json"], options));
      const { Client, Server } = parseReport(Versions, report);
      return { version: checkVersion((Server ?? Client).Version), via: cli.name };
    },
    info,
    containers: podmanContainers(
      {
        ...cliContainers(cli, {
          async createFlags(spec, options) {
            const hasBinds = spec.mounts?.some(({ type }) => type === "bind");
            if (hasBinds && !isRemote(await info(options))) await createBindSources(spec);
            return [
              ...(spec.machine
                ? machineFlags(spec, await info(options))
                : containerFlags({ ...spec, restart: "never" })),
              // With no daemon, only podman-restart.service brings containers back, and it knows only this policy.
              ...(spec.restart === "always" ? ["--restart=always"] : []),
              ...(isExportHelper(spec) ? ["--rm"] : []),
              `--log-driver=${LOG_DRIVER}`,
            ];
          },
          removeFlags: ["--time=0"],
          copyInFlags: ["--archive=false"],
        }),
        async reattach(container, { name, ipv4, ipv6 }, options) {
          const addresses = [...(ipv4 ? [`--ip=${ipv4}`] : []), ...(ipv6 ? [`--ip6=${ipv6}`] : [])];
          await cli
            .run(["network", "connect", ...addresses, "--", name, container], options)
            .catch(unlessAttached);
        },
      },
      { seeded: cliVolumes(cli), empty: cliVolumes(cli, ["--opt=nocopy"]) },
    ),
    networks: {
      ...networks,
      create: (spec, options) =>
        networks.create({ ...spec, subnets: spec.subnets.toSorted(mostDetailedFirst) }, options),
    },
    volumes: cliVolumes(cli),
    // Otherwise the further names become tags of the first image.
    images: podmanImages(cliImages(cli, ["--quiet", "--multi-image-archive"], restateStopSignal)),
  };
}

function machineFlags(spec: ContainerSpec, info: EngineInfo): string[] {
  const { mounts = [] } = spec;
  const { directories, devices } = machineNeeds(info);
  const volumes = mounts.flatMap((mount) => {
    if (mount.type !== "volume") return [];
    const source = mount.name === undefined ? [] : [`source=${mount.name}`];
    const options = [...MACHINE_VOLUME_OPTIONS, ...(mount.readOnly ? ["ro"] : [])];
    return mountFlag(["type=volume", ...source, `target=${mount.target}`, ...options]);
  });
  return [
    ...containerFlags({ ...spec, restart: "never", mounts: mounts.filter(({ type }) => type !== "volume") }),
    "--pids-limit=-1",
    ...volumes,
    ...directories.map((directory) => `--volume=${directory}:${directory}`),
    ...devices.map((device) => `--device=${device}`),
  ];
}

/** podman gives the nth gateway and the nth range to the nth subnet. */
function mostDetailedFirst(a: Subnet, b: Subnet): number {
  const detail = ({ gateway, dynamicRange }: Subnet): number =>
    [gateway, dynamicRange].filter(Boolean).length;
  return detail(b) - detail(a);
}
