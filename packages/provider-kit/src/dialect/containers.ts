import type { Container, Labels, PortMapping } from "@kindred/core/provider";
import * as z from "zod/mini";
import { optionalMap, optionalText, parseReport } from "./json.ts";
import { redacted } from "./secrets.ts";
import { readState } from "./states.ts";

const PortMap = z.nullish(
  z.record(z.string(), z.nullable(z.array(z.object({ HostIp: optionalText, HostPort: optionalText })))),
);

const Endpoint = z.object({
  IPAddress: optionalText,
  GlobalIPv6Address: optionalText,
  IPAMConfig: z.nullish(z.object({ IPv4Address: optionalText, IPv6Address: optionalText })),
});

const Inspection = z.object({
  Id: z.string(),
  Name: z.string(),
  Image: z.string(),
  Created: optionalText,
  Config: z.nullish(z.object({ Image: optionalText, Labels: optionalMap })),
  State: z.nullish(
    z.object({
      Status: optionalText,
      Running: z.optional(z.boolean()),
      StartedAt: optionalText,
      ExitCode: z.optional(z.number()),
    }),
  ),
  HostConfig: z.nullish(z.object({ PortBindings: PortMap })),
  NetworkSettings: z.nullish(
    z.object({ Ports: PortMap, Networks: z.nullish(z.record(z.string(), Endpoint)) }),
  ),
  Mounts: z.nullish(
    z.array(
      z.object({ Type: optionalText, Name: optionalText, Source: optionalText, Destination: z.string() }),
    ),
  ),
});

/** Reads one entry of `container inspect`. */
export function readContainer(report: unknown): Container {
  const { Id, Name, Image, Created, Config, State, HostConfig, NetworkSettings, Mounts } = parseReport(
    Inspection,
    report,
  );
  const labels = Config?.Labels ?? {};
  const state = readState(State?.Status ?? (State?.Running ? "running" : ""));
  const neverRan = ["", "created", "configured", "initialized"].includes(State?.Status ?? "");
  const published = readPorts(NetworkSettings?.Ports);
  return {
    id: Id,
    name: Name.replace(/^\//, ""),
    labels,
    ...state,
    image: present(Config?.Image) ?? Image,
    imageId: /^(sha256:)?[\da-f]{64}$/.test(Image) ? `sha256:${Image.slice(-64)}` : undefined,
    createdAt: present(Created),
    // Go writes an unset time as the year 1.
    startedAt: State?.StartedAt?.startsWith("0001") ? undefined : present(State?.StartedAt),
    exitCode: state.running || neverRan ? undefined : State?.ExitCode,
    networks: Object.entries(NetworkSettings?.Networks ?? {})
      .filter(([name]) => name !== "none")
      .map(([name, endpoint]) => ({
        name,
        ipv4: present(endpoint.IPAddress) ?? present(endpoint.IPAMConfig?.IPv4Address),
        ipv6: present(endpoint.GlobalIPv6Address) ?? present(endpoint.IPAMConfig?.IPv6Address),
      })),
    ports: (published.length > 0 ? published : readPorts(HostConfig?.PortBindings)).map((port) =>
      asSeenFromDesktop(port, labels),
    ),
    volumes: (Mounts ?? []).flatMap(({ Type, Name: name, Source, Destination: target }) =>
      Type === "volume" && name ? [{ name, target, source: present(Source) }] : [],
    ),
    raw: redacted(report),
  };
}

function readPorts(ports: z.infer<typeof PortMap>): PortMapping[] {
  return Object.entries(ports ?? {}).flatMap(([key, bindings]) => {
    const [port, protocol] = key.toLowerCase().split("/");
    return (bindings ?? []).map(({ HostIp, HostPort }) => ({
      containerPort: Number(port),
      protocol: protocol === "udp" || protocol === "sctp" ? protocol : "tcp",
      hostAddress: HostIp ?? "",
      hostPort: Number(HostPort) || undefined,
    }));
  });
}

/** Docker Desktop may bind one address in its VM and another on the user's machine, which it puts in a label. */
function asSeenFromDesktop(port: PortMapping, labels: Labels): PortMapping {
  const label = labels[`desktop.docker.io/ports/${port.containerPort}/${port.protocol}`];
  const [, hostAddress, hostPort] = /^\[?(.*?)\]?:(\d+)$/.exec(label ?? "") ?? [];
  if (hostAddress === undefined) return port;
  return { ...port, hostAddress, hostPort: Number(hostPort) || port.hostPort };
}

export function present(text: string | null | undefined): string | undefined {
  return text === null || text === "" ? undefined : text;
}
