import {
  ignoring,
  type Bytes,
  type Cancel,
  type Containers,
  type ContainerSpec,
} from "@kindred/core/provider";
import * as z from "zod/mini";
import { settled } from "../cancellation.ts";
import { readContainer } from "../dialect/containers.ts";
import { optionalMap, parseReport } from "../dialect/json.ts";
import { hasLabels, labelFilters } from "../dialect/labels.ts";
import { removeContainer } from "../dialect/removal.ts";
import { checkSpec } from "../dialect/spec.ts";
import { ensureUnpaused, readState } from "../dialect/states.ts";
import { linesOf } from "../lines.ts";
import type { ApiRequest, EngineApi } from "./client.ts";
import { exec } from "./exec.ts";
import { framesOf } from "./frames.ts";

const Rows = z.array(
  z.object({ Id: z.string(), Names: z.array(z.string()), Labels: optionalMap, State: z.string() }),
);
const Created = z.object({ Id: z.string() });
const Top = z.object({ Processes: z.nullish(z.array(z.array(z.string()))) });

/** The request that creates a container. */
export type CreateRequest = (
  spec: ContainerSpec,
  options: Cancel,
) => Promise<Pick<ApiRequest, "query" | "body"> & { readonly path: string }>;

/** Containers, through docker's Engine API. */
export function apiContainers(api: EngineApi, createRequest: CreateRequest): Containers {
  const at = (container: string): string => `/containers/${encodeURIComponent(container)}`;

  const containers: Containers = {
    async list(wanted, { signal }) {
      const query = { all: "true", filters: JSON.stringify({ label: labelFilters(wanted) }) };
      return parseReport(Rows, await api.json("GET", "/containers/json", { query, signal }))
        .map(({ Id, Names, Labels, State }) => ({
          id: Id,
          name: Names.find((name) => name.lastIndexOf("/") <= 0)?.replace(/^\//, "") ?? Id,
          labels: Labels ?? {},
          ...readState(State),
        }))
        .filter(({ labels }) => hasLabels(labels, wanted));
    },

    async inspect(names, { signal }) {
      const reports = await Promise.all(
        names.map((name) => api.json("GET", `${at(name)}/json`, { signal }).catch(ignoring("NOT_FOUND"))),
      );
      return reports.filter((report) => report !== undefined).map(readContainer);
    },

    async create(spec, options) {
      checkSpec(spec);
      const { path, query, body } = await createRequest(spec, options);
      const answer = await settled(options, ({ signal }) => api.json("POST", path, { query, body, signal }));
      return parseReport(Created, answer).Id;
    },

    async start(container, { signal }) {
      await api.json("POST", `${at(container)}/start`, { signal });
    },

    unpause: (container, { signal }) =>
      ensureUnpaused(api.json("POST", `${at(container)}/unpause`, { signal }), () =>
        containers.inspect([container], { signal }),
      ),

    async stop(container, { graceSeconds, signal }) {
      await api.json("POST", `${at(container)}/stop`, {
        query: { t: String(Math.ceil(graceSeconds)) },
        signal,
      });
      // docker answers before it has updated its listing. An inspection waits for the lock that covers both.
      await containers.inspect([container], { signal });
    },

    async rename(container, name, options) {
      await settled(options, ({ signal }) =>
        api.json("POST", `${at(container)}/rename`, { query: { name }, signal }),
      );
    },

    async remove(container, { signal }) {
      const query = { force: "true", v: "true" };
      await removeContainer(() => api.json("DELETE", at(container), { query, signal }));
    },

    exec: (container, command, options) => exec(api, at(container), command, options),

    logs(container, { follow = false, since, signal }) {
      const seconds = since === undefined ? undefined : (Date.parse(since) / 1000).toFixed(3);
      const query = { stdout: "true", stderr: "true", follow: String(follow), since: seconds };
      return linesOf(merged(api.bytes("GET", `${at(container)}/logs`, { query, signal })));
    },

    async processes(container, { signal }) {
      const { Processes } = parseReport(Top, await api.json("GET", `${at(container)}/top`, { signal }));
      return (Processes ?? []).map((columns) => columns.at(-1)?.trim() ?? "");
    },

    async copyIn(container, directory, archive, { signal }) {
      const query = { path: directory, copyUIDGID: "false" };
      await api.json("PUT", `${at(container)}/archive`, { query, archive, signal });
    },

    copyOut: (container, path, { signal }) =>
      api.bytes("GET", `${at(container)}/archive`, { query: { path }, signal }),
  };
  return containers;
}

async function* merged(bytes: Bytes): AsyncGenerator<Uint8Array> {
  for await (const { data } of framesOf(bytes)) yield data;
}
