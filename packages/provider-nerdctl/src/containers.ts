import {
  cliContainers,
  containerFlags,
  copyingThroughVolumes,
  ignoring,
  KindredError,
  type Cancel,
  type Containers,
  type Program,
  type ProviderOptions,
} from "@kindred/provider-kit";
import { isOnlyChangingFiles } from "./changing-files.ts";
import type { Engine } from "./engine.ts";
import { attemptCommand, unlessEmpty } from "./exec.ts";
import { readNerdctlContainer } from "./inspection.ts";
import { startBesideOthers } from "./start.ts";
import { unplugAtShutdown, unplugNow } from "./unplug.ts";

const POLICY_LABEL = "containerd.io/restart.policy";

export function nerdctlContainers(cli: Program, engine: Engine, env: ProviderOptions["env"]): Containers {
  const containers = cliContainers(
    { ...cli, attempt: (args, options) => attemptCommand(cli, args, options) },
    {
      read: readNerdctlContainer,
      async createFlags(spec, options) {
        if (!spec.machine) return containerFlags(spec);
        const { rootless } = await engine.info(options);
        return [
          ...containerFlags(spec),
          "--security-opt=seccomp=unconfined",
          "--security-opt=apparmor=unconfined",
          ...(rootless ? ["--device=/dev/fuse"] : []),
        ];
      },
    },
  );

  /** containerd takes a stop or a kill for a failure, and would start the container again. */
  async function dropRestartPolicy(container: string, { signal }: Cancel): Promise<void> {
    await cli.run(["update", "--restart=no", "--", container], { signal });
  }

  async function copies(options: Cancel): Promise<Pick<Containers, "copyIn" | "copyOut">> {
    if ((await engine.features(options)).copiesArchives) return containers;
    return (await import("./staged-copy.ts")).stagedCopies(cli, env);
  }

  let lastStart: Promise<unknown> = Promise.resolve();

  return copyingThroughVolumes({
    ...containers,

    async start(container, options) {
      const startNow = (): Promise<void> => startBesideOthers(containers, container, options);
      if ((await engine.features(options)).locksNetworkSetup) return startNow();
      const start = lastStart.then(startNow);
      lastStart = start.catch(() => undefined);
      return start;
    },

    async exec(container, command, options) {
      return containers.exec(container, { ...command, stdin: await unlessEmpty(command.stdin) }, options);
    },

    async copyIn(container, directory, archive, options) {
      await (await copies(options)).copyIn(container, directory, archive, options);
    },

    async *copyOut(container, path, options) {
      try {
        yield* (await copies(options)).copyOut(container, path, options);
      } catch (error) {
        if (!isOnlyChangingFiles(error) || !(await engine.features(options)).copiesArchives) throw error;
      }
    },

    async stop(container, options) {
      const [state] = await containers.inspect([container], options);
      if (!state) throw new KindredError("NOT_FOUND", `There is no container "${container}"`);
      if (/^(on-failure|always)/.test(state.labels[POLICY_LABEL] ?? ""))
        await dropRestartPolicy(container, options);
      if (options.graceSeconds > 0) await unplugAtShutdown(cli, state, options);
      await containers.stop(container, options);
    },

    async remove(container, options) {
      // Whatever keeps the policy from changing, the removal may still work, and gives the better error.
      await dropRestartPolicy(container, options).catch(ignoring("NOT_FOUND", "NOT_RUNNING", "ENGINE_ERROR"));
      const [state] = (await containers.inspect([container], options).catch(ignoring("ENGINE_ERROR"))) ?? [];
      if (state) await unplugNow(cli, state, options);
      await containers.remove(container, options);
    },
  });
}
