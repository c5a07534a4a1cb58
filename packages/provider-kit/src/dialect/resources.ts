import type { Image, Network, NewImage, Volume } from "@kindred/core/provider";
import * as z from "zod/mini";
import { present } from "./containers.ts";
import { optionalMap, optionalText, optionalTexts, parseReport } from "./json.ts";

const NetworkReport = z.object({
  Name: z.string(),
  Id: optionalText,
  Driver: optionalText,
  Internal: z.optional(z.boolean()),
  Labels: optionalMap,
  Options: optionalMap,
  IPAM: z.nullish(
    z.object({
      Config: z.nullish(
        z.array(z.object({ Subnet: z.string(), Gateway: optionalText, IPRange: optionalText })),
      ),
    }),
  ),
});

export function readNetwork(report: unknown): Network {
  const { Name, Id, Driver, Internal, Labels, Options, IPAM } = parseReport(NetworkReport, report);
  return {
    id: present(Id) ?? Name,
    name: Name,
    driver: Driver ?? "bridge",
    internal: Internal ?? false,
    labels: Labels ?? {},
    options: Options ?? {},
    subnets: (IPAM?.Config ?? []).map(({ Subnet, Gateway, IPRange }) => ({
      cidr: Subnet,
      // Some versions of docker add the prefix length to an IPv6 gateway.
      gateway: present(Gateway)?.replace(/\/\d+$/, ""),
      dynamicRange: present(IPRange),
    })),
  };
}

const VolumeReport = z.object({ Name: z.string(), Labels: optionalMap });

export function readVolume(report: unknown): Volume {
  const { Name, Labels } = parseReport(VolumeReport, report);
  return { name: Name, labels: Labels ?? {} };
}

const ImageReport = z.object({
  Id: z.string(),
  RepoTags: optionalTexts,
  RepoDigests: optionalTexts,
  Os: z.string(),
  Architecture: z.string(),
  RootFS: z.nullish(z.object({ Layers: optionalTexts })),
  Config: z.nullish(
    z.object({ Entrypoint: optionalTexts, Cmd: optionalTexts, Env: optionalTexts, StopSignal: optionalText }),
  ),
});

export function readImage(report: unknown): Image {
  const { Id, RepoTags, RepoDigests, Os, Architecture, RootFS, Config } = parseReport(ImageReport, report);
  return {
    id: Id.includes(":") ? Id : `sha256:${Id}`,
    names: [...(RepoTags ?? []), ...(RepoDigests ?? [])],
    os: Os,
    architecture: Architecture,
    layers: RootFS?.Layers ?? [],
    settings: {
      entrypoint: Config?.Entrypoint ?? [],
      command: Config?.Cmd ?? [],
      env: Config?.Env ?? [],
      stopSignal: present(Config?.StopSignal),
    },
  };
}

/** Lines of a Dockerfile that an engine needs in a commit, beyond the usual. */
export type MoreChanges = (image: NewImage) => readonly string[];

/** What a commit changes, as lines of a Dockerfile. The container's own command would otherwise stay. */
export function commitChanges(image: NewImage, more: MoreChanges = () => []): string[] {
  return [
    `ENTRYPOINT ${JSON.stringify(image.entrypoint)}`,
    `CMD ${JSON.stringify(image.command ?? [])}`,
    ...more(image),
  ];
}
