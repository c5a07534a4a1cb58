import {
  KindredError,
  type Cancel,
  type Container,
  type Containers,
  type ContainerSpec,
  type ContainerSummary,
} from "@kindred/core/provider";
import * as z from "zod/mini";
import { settled } from "../cancellation.ts";
import { readContainer } from "../dialect/containers.ts";
import { engineFailure } from "../dialect/failures.ts";
import { optionalMap, optionalText, parseRecords, parseReport } from "../dialect/json.ts";
import { hasLabels, splitLabels } from "../dialect/labels.ts";
import { removeContainer } from "../dialect/removal.ts";
import { checkSpec } from "../dialect/spec.ts";
import { ensureUnpaused, readState } from "../dialect/states.ts";
import { withEnvFile } from "./env-file.ts";
import { AS_JSON, containerFlags, filterFlags } from "./flags.ts";
import { inspectAll } from "./inspect.ts";
import { CLIENT_MESSAGE, type Program } from "./program.ts";

/** Where a client's container commands differ from the common ones. */
export interface ContainerDialect {
  /** The flags of `create`, if they are not just {@link containerFlags}. */
  readonly createFlags?: (spec: ContainerSpec, options: Cancel) => Promise<string[]>;
  /** Reads one entry of `container inspect`. */
  readonly read?: (report: unknown) => Container;
  /** Added to the flags of `ps`. */
  readonly listFlags?: readonly string[];
  /** Added to the flags of `rm`. */
  readonly removeFlags?: readonly string[];
  /** Added to the flags of `cp`, when it copies in. */
  readonly copyInFlags?: readonly string[];
}

/** Containers, through a client that takes docker's commands. */
export function cliContainers(cli: Program, dialect: ContainerDialect = {}): Containers {
  const { createFlags, read = readContainer, listFlags = [], removeFlags = [], copyInFlags = [] } = dialect;

  const inspect = async (names: readonly string[], options: Cancel): Promise<Container[]> =>
    (await inspectAll(cli, "container", names, options)).map(read);

  return {
    inspect,

    async list(labels, options) {
      const args = ["ps", "--all", "--no-trunc", ...listFlags, ...filterFlags(labels), ...AS_JSON];
      const rows = parseRecords(await cli.run(args, options)).map(readRow);
      const unclear = rows.filter((row) => typeof row === "string");
      const found = [...rows.filter((row) => typeof row !== "string"), ...(await inspect(unclear, options))];
      return found
        .filter((container) => hasLabels(container.labels, labels))
        .map(({ id, name, labels, running, paused }) => ({
          id,
          name,
          labels,
          running,
          ...(paused && { paused }),
        }));
    },

    async create(spec, options) {
      checkSpec(spec);
      const flags = (await createFlags?.(spec, options)) ?? containerFlags(spec);
      const output = await settled(options, ({ signal }) =>
        withEnvFile(spec.env, (envFlags, stdin) => {
          const args = ["create", ...flags, ...envFlags, "--", spec.image, ...(spec.argv?.slice(1) ?? [])];
          return cli.run(args, { signal, stdin, shielded: true });
        }),
      );
      return output.trim();
    },

    async start(container, options) {
      await cli.run(["start", "--", container], options);
    },

    unpause: (container, options) =>
      ensureUnpaused(cli.run(["unpause", "--", container], options), () => inspect([container], options)),

    async stop(container, { graceSeconds, signal }) {
      await cli.run(["stop", "-t", String(Math.ceil(graceSeconds)), "--", container], { signal });
    },

    async rename(container, name, options) {
      await settled(options, ({ signal }) =>
        cli.run(["rename", "--", container, name], { signal, shielded: true }),
      );
    },

    async remove(container, options) {
      await removeContainer(() =>
        cli.run(["rm", "--force", "--volumes", ...removeFlags, "--", container], options),
      );
    },

    async exec(container, { argv, stdin, stdout, stderr }, { signal }) {
      const args = ["exec", ...(stdin === undefined ? [] : ["--interactive"]), "--", container, ...argv];
      const { stderr: complaint, ...ending } = await cli.attempt(args, { stdin, stdout, stderr, signal });
      const result = { ...ending, stderr: stderr ? "" : complaint };
      if (result.exitCode === 0 || !CLIENT_MESSAGE.test(complaint)) return result;
      const failure = engineFailure(`${cli.name} exec`, complaint, cli.errorTexts);
      if (failure.code === "ENGINE_ERROR" && !RUNTIME_FAILURE.test(complaint)) return result;
      // A program in the container can print the same words, so ask the engine.
      const [state] = await inspect([container], { signal });
      if (!state) throw new KindredError("NOT_FOUND", `There is no container "${container}"`);
      if (state.running && !state.paused) return result;
      throw new KindredError(
        "NOT_RUNNING",
        `Container "${container}" is ${state.paused ? "paused" : "not running"}`,
      );
    },

    logs(container, { follow, since, signal }) {
      const flags = [...(follow ? ["--follow"] : []), ...(since === undefined ? [] : [`--since=${since}`])];
      return cli.lines(["logs", ...flags, "--", container], { signal });
    },

    async processes(container, options) {
      const [header = "", ...rows] = (await cli.run(["top", container], options)).trim().split("\n");
      const columnsBeforeCommand = header.trim().split(/\s+/).length - 1;
      return rows.map((row) => row.trim().split(/\s+/).slice(columnsBeforeCommand).join(" "));
    },

    async copyIn(container, directory, archive, { signal }) {
      await cli.run(["cp", ...copyInFlags, "-", `${container}:${directory}`], { stdin: archive, signal });
    },

    copyOut: (container, path, options) => cli.bytes(["cp", "--", `${container}:${path}`, "-"], options),
  };
}

const RUNTIME_FAILURE = /response from daemon|OCI runtime|level=fatal/;

const Row = z.object({
  ID: optionalText,
  Id: optionalText,
  Names: z.union([z.string(), z.array(z.string())]),
  Labels: z.union([z.string(), optionalMap]),
  State: optionalText,
  Status: optionalText,
});

/** A summary, or only the ID where the row's labels cannot be told apart. */
function readRow(report: unknown): ContainerSummary | string {
  const row = parseReport(Row, report);
  const id = row.ID ?? row.Id ?? "";
  const labels = typeof row.Labels === "string" ? splitLabels(row.Labels) : (row.Labels ?? {});
  const [name = ""] = [row.Names].flat();
  const state = readState(row.State ?? row.Status ?? "");
  return labels && !name.includes(",") ? { id, name, labels, ...state } : id;
}
