import { stripVTControlCharacters } from "node:util";
import { ignoring, type Images, type Network, type Networks, type Volumes } from "@kindred/core/provider";
import { settled } from "../cancellation.ts";
import { rethrowPullFailure } from "../dialect/failures.ts";
import { hasLabels } from "../dialect/labels.ts";
import { PullProgress } from "../dialect/pull-progress.ts";
import { commitChanges, type MoreChanges, readImage, readNetwork, readVolume } from "../dialect/resources.ts";
import { filterFlags, labelFlags, networkFlags, platformFlags } from "./flags.ts";
import { inspectAll, runListing } from "./inspect.ts";
import type { Program } from "./program.ts";

/** Networks, through a client that takes docker's commands. `read` reads a report that is not in docker's form. */
export function cliNetworks(cli: Program, read: (report: unknown) => Network = readNetwork): Networks {
  return {
    async list(labels, options) {
      const ids = await runListing(cli, ["network", "ls", "--quiet", ...filterFlags(labels)], options);
      const reports = await inspectAll(cli, "network", ids.split(/\s+/).filter(Boolean), options);
      return reports.map(read).filter((network) => hasLabels(network.labels, labels));
    },
    async inspect(name, options) {
      // A client also takes a name such as "db" for the start of an ID.
      const networks = (await inspectAll(cli, "network", [name], options)).map(read);
      return networks.find((network) => network.name === name || network.id === name);
    },
    async create(spec, options) {
      const args = ["network", "create", ...networkFlags(spec), "--", spec.name];
      await settled(options, ({ signal }) => cli.run(args, { signal, shielded: true }));
    },
    async remove(network, options) {
      await cli.run(["network", "rm", "--", network], options).catch(ignoring("NOT_FOUND"));
    },
  };
}

/** Volumes, through a client that takes docker's commands. */
export function cliVolumes(cli: Program, createFlags: readonly string[] = []): Volumes {
  return {
    async list(labels, options) {
      const names = await runListing(cli, ["volume", "ls", "--quiet", ...filterFlags(labels)], options);
      const reports = await inspectAll(cli, "volume", names.split(/\s+/).filter(Boolean), options);
      return reports.map(readVolume).filter((volume) => hasLabels(volume.labels, labels));
    },
    async create({ name, labels }, options) {
      await cli
        .run(["volume", "create", ...createFlags, ...labelFlags(labels), "--", name], options)
        .catch(ignoring("NAME_IN_USE"));
    },
    async remove(name, options) {
      await cli.run(["volume", "rm", "--", name], options).catch(ignoring("NOT_FOUND"));
    },
  };
}

/** Images, through a client that takes docker's commands. */
export function cliImages(
  cli: Program,
  saveFlags: readonly string[] = [],
  moreChanges?: MoreChanges,
): Images {
  return {
    async inspect(reference, options) {
      return (await inspectAll(cli, "image", [reference], options)).map(readImage)[0];
    },
    async pull(reference, { onProgress, signal, platform }) {
      const progress = new PullProgress(onProgress);
      try {
        for await (const line of cli.lines(["pull", ...platformFlags({ platform }), "--", reference], {
          signal,
        })) {
          if (line.trim() !== "") readPullLine(stripVTControlCharacters(line).trim(), progress);
        }
      } catch (error) {
        rethrowPullFailure(error);
      }
    },
    save: (references, options) => cli.bytes(["save", ...saveFlags, "--", ...references], options),
    async commit(container, image, options) {
      const changes = commitChanges(image, moreChanges).map((change) => `--change=${change}`);
      await cli.run(["commit", ...changes, "--", container, image.reference], options);
    },
    async remove(reference, options) {
      await cli.run(["rmi", "--", reference], options).catch(ignoring("NOT_FOUND"));
    },
  };
}

/** A row of containerd's table, such as `layer-sha256:…: downloading |++--| 120.0 Mi/380.0 MiB`. */
const DOWNLOAD_ROW = /([\da-f]{12,}).*\bdownloading\b.*?([\d.]+) ?([KMG]?)i?B? *\/([\d.]+) ?([KMG]?)i?B/;
const FINISHED_ROW = /([\da-f]{12,}).*\b(done|downloaded|extracting|complete)\b/;

function readPullLine(line: string, progress: PullProgress): void {
  const bytes = (count = "", unit = ""): number => Number(count) * 1024 ** ["", "K", "M", "G"].indexOf(unit);
  const [, layer, current, currentUnit, total, totalUnit] = DOWNLOAD_ROW.exec(line) ?? [];
  if (layer) progress.downloading(layer, bytes(current, currentUnit), bytes(total, totalUnit));
  else progress.downloaded(FINISHED_ROW.exec(line)?.[1] ?? "");
  progress.note(line);
}
