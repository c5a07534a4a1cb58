import {
  cliContainers,
  cliImages,
  cliNetworks,
  cliVolumes,
  containerFlags,
  KindredError,
  mountFlag,
  parseRecords,
  parseReport,
  program,
  remembered,
  type Cancel,
  type ContainerSpec,
  type EngineVersion,
  type Mount,
  type Program,
  type Provider,
  type VolumeMount,
} from "@kindred/provider-kit";
import * as z from "zod/mini";
import { impostor, machineNeeds, readInfo, readServerVersion, type MachineNeeds } from "./engine.ts";
import { updateFlags } from "./limits.ts";
import { dockerNetworks, readDockerNetwork } from "./networks.ts";
import { readClientSettings, type Environment } from "./settings.ts";

const AS_JSON = ["--format", "{{json .}}"];

const Versions = z.object({
  Client: z.object({ OsArch: z.optional(z.string()) }),
  Server: z.optional(z.unknown()),
});
const Complaints = z.object({ ServerErrors: z.nullish(z.array(z.string())) });

export function overCli(env: Environment): Provider {
  const cli = program("docker", env);

  const info = remembered(async (options) => {
    const [output, settings] = await Promise.all([
      cli.run(["info", ...AS_JSON], options),
      readClientSettings(env),
    ]);
    const [report] = parseRecords(output);
    // With a format, some versions exit with 0 even though the daemon is away.
    const [complaint] = parseReport(Complaints, report).ServerErrors ?? [];
    if (complaint !== undefined) throw new KindredError("ENGINE_UNAVAILABLE", complaint);
    return readInfo(report, cli.name, settings);
  });

  return {
    name: "docker",
    ping: (options) => ping(cli, options),
    info,
    containers: {
      ...cliContainers(cli, {
        // Asking for JSON would otherwise make the daemon measure every container.
        listFlags: ["--size=false"],
        createFlags: async (spec, options) => [
          ...flagsWithVolumeOptions(spec),
          ...(spec.machine ? machineFlags(machineNeeds(await info(options))) : []),
        ],
      }),
      async setLimits(container, limits, options) {
        await cli.run(["update", ...updateFlags(limits), "--", container], options);
      },
      async reattach(container, { name, ipv4, ipv6 }, options) {
        const addresses = [...(ipv4 ? [`--ip=${ipv4}`] : []), ...(ipv6 ? [`--ip6=${ipv6}`] : [])];
        // On a stopped container this replaces the old attachment, so there is no moment without one.
        await cli.run(["network", "connect", ...addresses, "--", name, container], options);
      },
    },
    networks: dockerNetworks(cliNetworks(cli, readDockerNetwork), async (name, options) => {
      const ids = await cli.run(["network", "ls", "--quiet", "--no-trunc", `--filter=name=${name}`], options);
      // A rival may be removing some of them, which makes the client fail but still report the rest.
      const { stdout } = await cli.attempt(
        ["network", "inspect", ...ids.split(/\s+/).filter(Boolean)],
        options,
      );
      return parseRecords(stdout);
    }),
    volumes: cliVolumes(cli),
    images: cliImages(cli),
  };
}

async function ping(cli: Program, options: Cancel): Promise<EngineVersion> {
  const [report] = await cli.run(["version", ...AS_JSON], options).then(parseRecords);
  const { Client, Server } = parseReport(Versions, report);
  // Only podman's client reports this field.
  if (Client.OsArch !== undefined) throw impostor(cli.name, "podman");
  return { version: readServerVersion(Server, cli.name), via: cli.name };
}

function flagsWithVolumeOptions({ mounts = [], ...spec }: ContainerSpec): string[] {
  const hasOptions = (mount: Mount): mount is VolumeMount =>
    mount.type === "volume" && !mount.name && (!!mount.labels || !!mount.empty);
  const volumes = mounts.filter(hasOptions).map(({ target, labels = {}, empty }) => {
    const fields = Object.entries(labels).map(([key, value]) => `volume-label=${key}=${value}`);
    return mountFlag(["type=volume", `target=${target}`, ...fields, ...(empty ? ["volume-nocopy"] : [])]);
  });
  return [...containerFlags({ ...spec, mounts: mounts.filter((mount) => !hasOptions(mount)) }), ...volumes];
}

function machineFlags({ securityOptions, hostUserNamespace, binds, devices }: MachineNeeds): string[] {
  return [
    ...securityOptions.map((option) => `--security-opt=${option}`),
    ...(hostUserNamespace ? ["--userns=host"] : []),
    ...binds.map((bind) => `--volume=${bind}`),
    ...devices.map((device) => `--device=${device}`),
  ];
}
