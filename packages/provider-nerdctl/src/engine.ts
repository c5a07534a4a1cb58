import { homedir } from "node:os";
import {
  KindredError,
  parseRecords,
  parseReport,
  readDockerInfo,
  remembered,
  type Cancel,
  type EngineInfo,
  type EngineVersion,
  type Program,
  type ProviderOptions,
} from "@kindred/provider-kit";
import * as z from "zod/mini";

type Environment = NonNullable<ProviderOptions["env"]>;

export interface Engine {
  readonly ping: (options: Cancel) => Promise<EngineVersion>;
  readonly info: (options: Cancel) => Promise<EngineInfo>;
  readonly features: (options: Cancel) => Promise<Features>;
}

/** What depends on nerdctl's version. */
export interface Features {
  /** Containers may start at the same time, since nerdctl makes them take turns at setting up their network. */
  readonly locksNetworkSetup: boolean;
  /** `cp` reads and writes tar archives. */
  readonly copiesArchives: boolean;
}

const AS_JSON = ["--format", "{{json .}}"];

const Versions = z.object({
  Client: z.object({ Version: z.string(), NerdctlClient: z.optional(z.object({ Version: z.string() })) }),
  Server: z.optional(z.unknown()),
});

export function nerdctlEngine(cli: Program, env: Environment): Engine {
  let lastVersion: string | undefined;

  async function ping(options: Cancel): Promise<EngineVersion> {
    const { Client, Server } = parseReport(
      Versions,
      parseRecords(await cli.run(["version", ...AS_JSON], options))[0],
    );
    // finch reports its own version first.
    const version = (Client.NerdctlClient ?? Client).Version.replace(/^v/, "");
    if (isBefore(version, 1, 7)) {
      throw new KindredError("ENGINE_UNAVAILABLE", `nerdctl ${version} is too old`, {
        remedy: "Upgrade to nerdctl 1.7 or later.",
      });
    }
    // For a user with no containerd, `version` succeeds and only leaves out the server. `info` fails, and says why.
    if (!Server) await cli.run(["info"], options);
    lastVersion = version;
    return { version, via: cli.name };
  }

  const version = remembered(async (options) => lastVersion ?? (await ping(options)).version);

  async function features(options: Cancel): Promise<Features> {
    const found = await version(options);
    return { locksNetworkSetup: !isBefore(found, 2, 0), copiesArchives: !isBefore(found, 2, 3) };
  }

  const info = remembered(async (options): Promise<EngineInfo> => {
    const [output, { copiesArchives }] = await Promise.all([
      cli.run(["info", ...AS_JSON], options),
      features(options),
    ]);
    const facts = readDockerInfo(parseRecords(output)[0]);
    return {
      ...facts,
      version: await version(options),
      via: cli.name,
      cdiSpecDirs: isBefore(await version(options), 2, 1) ? [] : cdiSpecDirs(facts.rootless, env),
      capabilities: {
        copiesWhileStopped: copiesArchives && !facts.rootless,
        fixedAddresses: true,
        passesDevices: true,
        // Containers that are created at the same time would be given the same port.
        picksHostPorts: false,
        limitsResources: true,
        publishesLocally: true,
      },
    };
  });

  return { ping, info, features };
}

/** nerdctl's defaults. It does not report the ones that it uses. */
function cdiSpecDirs(rootless: boolean, env: Environment): string[] {
  if (!rootless) return ["/etc/cdi", "/var/run/cdi"];
  const config = env.XDG_CONFIG_HOME || `${env.HOME ?? homedir()}/.config`;
  return [config, env.XDG_RUNTIME_DIR].flatMap((folder) => (folder ? [`${folder}/cdi`] : []));
}

/** A build without a version number is taken to be recent. */
function isBefore(version: string, major: number, minor: number): boolean {
  const [, foundMajor = Infinity, foundMinor = 0] = /^(\d+)\.(\d+)/.exec(version)?.map(Number) ?? [];
  return foundMajor < major || (foundMajor === major && foundMinor < minor);
}
