import {
  ignoring,
  type Cancel,
  type Images,
  type Network,
  type Networks,
  type Volumes,
} from "@kindred/core/provider";
import * as z from "zod/mini";
import { settled } from "../cancellation.ts";
import { engineFailure, rethrowPullFailure } from "../dialect/failures.ts";
import { optionalText, parseJson, parseReport } from "../dialect/json.ts";
import { hasLabels, labelFilters } from "../dialect/labels.ts";
import { PullProgress } from "../dialect/pull-progress.ts";
import { commitChanges, type MoreChanges, readImage, readNetwork, readVolume } from "../dialect/resources.ts";
import { linesOf } from "../lines.ts";
import type { EngineApi } from "./client.ts";
import type { Login } from "./logins.ts";

/** Networks, through docker's Engine API. `read` reads one network's report. */
export function apiNetworks(api: EngineApi, read: (report: unknown) => Network = readNetwork): Networks {
  const at = (network: string): string => `/networks/${encodeURIComponent(network)}`;
  return {
    async list(wanted, { signal }) {
      const query = { filters: JSON.stringify({ label: labelFilters(wanted) }) };
      const reports = parseReport(
        z.array(z.unknown()),
        await api.json("GET", "/networks", { query, signal }),
      );
      return reports.map(read).filter(({ labels }) => hasLabels(labels, wanted));
    },
    async inspect(name, { signal }) {
      const report = await api.json("GET", at(name), { signal }).catch(ignoring("NOT_FOUND"));
      const network = report === undefined ? undefined : read(report);
      // An engine also takes a name such as "db" for the start of an ID.
      return network?.name === name || network?.id === name ? network : undefined;
    },
    async create({ name, subnets, labels, options, internal }, cancel) {
      const pools = subnets.map(({ cidr, gateway, dynamicRange }) => ({
        Subnet: cidr,
        Gateway: gateway,
        IPRange: dynamicRange,
      }));
      const body = {
        Name: name,
        CheckDuplicate: true,
        Driver: "bridge",
        EnableIPv6: subnets.some(({ cidr }) => cidr.includes(":")),
        Internal: internal,
        IPAM: { Driver: "default", Config: pools },
        Labels: labels,
        Options: options,
      };
      await settled(cancel, ({ signal }) => api.json("POST", "/networks/create", { body, signal }));
    },
    async remove(network, { signal }) {
      await api.json("DELETE", at(network), { signal }).catch(ignoring("NOT_FOUND"));
    },
  };
}

const VolumeList = z.object({ Volumes: z.nullish(z.array(z.unknown())) });

/** Volumes, through docker's Engine API. */
export function apiVolumes(api: EngineApi, driverOptions?: Readonly<Record<string, string>>): Volumes {
  return {
    async list(wanted, { signal }) {
      const query = { filters: JSON.stringify({ label: labelFilters(wanted) }) };
      const { Volumes } = parseReport(VolumeList, await api.json("GET", "/volumes", { query, signal }));
      return (Volumes ?? []).map(readVolume).filter(({ labels }) => hasLabels(labels, wanted));
    },
    async create({ name, labels }, { signal }) {
      const body = { Name: name, Labels: labels, DriverOpts: driverOptions };
      await api.json("POST", "/volumes/create", { body, signal }).catch(ignoring("NAME_IN_USE"));
    },
    async remove(name, { signal }) {
      await api
        .json("DELETE", `/volumes/${encodeURIComponent(name)}`, { signal })
        .catch(ignoring("NOT_FOUND"));
    },
  };
}

const Progress = z.object({
  id: optionalText,
  status: optionalText,
  error: optionalText,
  errorDetail: z.nullish(z.object({ message: optionalText })),
  progressDetail: z.nullish(z.object({ current: z.optional(z.number()), total: z.optional(z.number()) })),
});

/** Images, through docker's Engine API. `loginFor` gives the login for an image's registry. */
export function apiImages(
  api: EngineApi,
  moreChanges?: MoreChanges,
  loginFor?: (reference: string, options: Cancel) => Promise<Login | undefined>,
): Images {
  const at = (reference: string): string =>
    `/images/${reference.split("/").map(encodeURIComponent).join("/")}`;
  return {
    async inspect(reference, { signal }) {
      const report = await api.json("GET", `${at(reference)}/json`, { signal }).catch(ignoring("NOT_FOUND"));
      return report === undefined ? undefined : readImage(report);
    },

    async pull(reference, { onProgress, signal, platform }) {
      // Without a tag, the engine would pull every one.
      const query = { fromImage: /[:@][^/]*$/.test(reference) ? reference : `${reference}:latest`, platform };
      const login = await loginFor?.(reference, { signal });
      const headers = login && { "X-Registry-Auth": paddedBase64Url(JSON.stringify(login)) };
      const progress = new PullProgress(onProgress);
      try {
        for await (const line of linesOf(api.bytes("POST", "/images/create", { query, headers, signal }))) {
          if (line.trim() === "") continue;
          const { id, status, error, errorDetail, progressDetail } = parseReport(Progress, parseJson(line));
          const complaint = errorDetail?.message ?? error;
          if (complaint) throw engineFailure(`Pulling ${reference}`, complaint, api.errorTexts);
          const { current = 0, total = 0 } = progressDetail ?? {};
          if (status === "Downloading") progress.downloading(id ?? "", current, total);
          else if (status === "Extracting") progress.unpacking(current, total);
          else if (status === "Download complete") progress.downloaded(id ?? "");
          else if (status) progress.note(status);
        }
      } catch (error) {
        rethrowPullFailure(error);
      }
    },

    save: (references, { signal }) =>
      api.bytes("GET", "/images/get", { query: { names: references }, signal }),

    async commit(container, image, { signal }) {
      const [repo, tag = "latest"] = image.reference.split(/:(?=[^/]*$)/);
      const query = { container, repo, tag, changes: commitChanges(image, moreChanges) };
      await api.json("POST", "/commit", { query, body: {}, signal });
    },

    async remove(reference, { signal }) {
      await api.json("DELETE", at(reference), { signal }).catch(ignoring("NOT_FOUND"));
    },
  };
}

function paddedBase64Url(text: string): string {
  return Buffer.from(text).toString("base64").replaceAll("+", "-").replaceAll("/", "_");
}
