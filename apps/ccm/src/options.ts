import { isIP, isIPv4 } from "node:net";
import { Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import manifest from "../package.json" with { type: "json" };
import type { RunOptions } from "./manager/run.ts";
import { LOG_FORMATS, LOG_LEVELS, type LogOptions } from "./telemetry/log.ts";
import type { ListenAddress } from "./telemetry/server.ts";

export interface Options extends RunOptions, LogOptions {
  /** Set by the addon: where to listen for the request to stop. */
  readonly controlSocket?: string;
}

/** Exits the process for `--help`, `--version` and bad usage. */
export function parseOptions(argv: readonly string[], env: NodeJS.ProcessEnv): Options {
  const { cluster, provider, ...rest } = new Command("kindred-ccm")
    .description("Gives LoadBalancer Services an address, in clusters made by kindred or by kind.")
    .version(`kindred-ccm ${manifest.version}`)
    .option("--cluster <name>", "serve only this cluster; repeat it for more (default: all)", addCluster)
    .option("--provider <name>", "use only this engine (default: every engine that answers)")
    .option("--enable-lb-port-mapping", "publish every Service's ports on the host")
    .option(
      "--lb-listen-address <ip>",
      "the host address that ports are published on",
      parseIpv4,
      "127.0.0.1",
    )
    .option("--lb-image <image>", "the image of load balancers (default: the cluster's node image)")
    .option("--metrics-address <[host:]port>", "serve /healthz, /readyz and /metrics", parseListenAddress)
    .addOption(
      new Option("--log-level <level>", "the least that is logged")
        .choices(LOG_LEVELS)
        .default("info" as const),
    )
    .addOption(
      new Option("--log-format <format>", "how lines are written")
        .choices(LOG_FORMATS)
        .default(
          process.stderr.isTTY ? ("text" as const) : ("json" as const),
          "text on a terminal, else json",
        ),
    )
    .addOption(new Option("--control-socket <path>").hideHelp())
    .showHelpAfterError("Run kindred-ccm --help for the options.")
    .parse(argv, { from: "user" })
    .opts();
  const chosen = [provider, env.KINDRED_PROVIDER, env.KIND_EXPERIMENTAL_PROVIDER].find(Boolean);
  return { ...rest, clusters: cluster ?? [], provider: chosen };
}

function addCluster(text: string, earlier: string[] | undefined): string[] {
  const names = text.split(",");
  if (names.every((name) => /^[\w.-]+$/.test(name))) return [...(earlier ?? []), ...names];
  throw new InvalidArgumentError("Give a name that `kindred get clusters` prints.");
}

function parseIpv4(text: string): string {
  if (isIPv4(text)) return text;
  throw new InvalidArgumentError("Give an IPv4 address, such as 127.0.0.1 or 0.0.0.0.");
}

/** Without a host, it is loopback. */
export function parseListenAddress(text: string): ListenAddress {
  const [, bracketed, plain, digits] = /^(?:\[(.+)\]:|([^:]*):)?(\d+)$/.exec(text) ?? [];
  const [host, port] = [bracketed ?? (plain || "127.0.0.1"), Number(digits)];
  if ((isIP(host) || host === "localhost") && port >= 1 && port <= 65_535) return { host, port };
  throw new InvalidArgumentError("Give a port, or an IP address and a port, such as 9090 or 0.0.0.0:9090.");
}
