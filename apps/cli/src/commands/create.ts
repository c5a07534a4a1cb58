import type { KindredEvent, StepEnded } from "@kindred/core";
import { configOptions, withConfigFlags } from "../arguments/config.ts";
import { networkOverride } from "../arguments/network.ts";
import { kubeconfigOption, readyOption } from "../arguments/options.ts";
import { parseDuration, parseLimit } from "../arguments/values.ts";
import type { Cli } from "../context.ts";
import { announceContext } from "../output/messages.ts";
import { shellWord } from "../output/shell.ts";
import { formatTable } from "../output/table.ts";
import { formatWaterfall } from "../output/waterfall.ts";

const SNAPSHOTTER_VARIABLE = "KIND_EXPERIMENTAL_CONTAINERD_SNAPSHOTTER";

export function registerCreate(cli: Cli): void {
  withConfigFlags(cli.command("create cluster"))
    .description("Create a cluster and make it kubectl's current context")
    .option(
      "--kubernetes-version <version>",
      "use the published image of a version, such as 1.34 or v1.34.11",
    )
    .option("--from-snapshot <snapshot>", "restore a snapshot, in place of setting up Kubernetes")
    .option(
      "--replace",
      "with --from-snapshot, take the place of a cluster of that name, which is kept on failure",
    )
    .option("--if-missing", "if the cluster exists with this config, start it if need be, and succeed")
    .addOption(kubeconfigOption())
    .addOption(readyOption())
    .option(
      "--wait <duration>",
      "wait for the control planes to be Ready; only warn on expiry",
      parseDuration,
    )
    .option("--boot-timeout <duration>", "how long a node may take to boot", parseLimit)
    .option("--retain", "keep the containers if the create fails, for debugging")
    .option("--timings", "print a waterfall of the steps")
    .action(async (flags) => {
      const [kindred, options] = await Promise.all([cli.kindred(), configOptions(flags, cli)]);
      const network = await networkOverride(kindred, cli);
      const snapshotter = cli.host.env[SNAPSHOTTER_VARIABLE];
      const steps: StepEnded[] = [];
      const endpoints: string[][] = [];
      const onEvent = (event: KindredEvent): void => {
        if (event.type === "endpoint") endpoints.push([`${event.name}:`, event.url]);
        if (event.type === "step-ended") steps.push(event);
        cli.call.onEvent(event);
      };

      try {
        const cluster = await kindred.create({
          ...options,
          ...(network && { extensions: { ...options.extensions, network } }),
          ...(snapshotter && { nodeEnv: { [SNAPSHOTTER_VARIABLE]: snapshotter } }),
          kubernetesVersion: flags.kubernetesVersion,
          fromSnapshot: flags.fromSnapshot,
          replace: flags.replace,
          ifMissing: flags.ifMissing,
          kubeconfig: flags.kubeconfig,
          ready: flags.ready,
          waitMs: flags.wait,
          bootTimeoutMs: flags.bootTimeout,
          retain: flags.retain,
          signal: cli.call.signal,
          onEvent,
        });
        announceContext(cli, cluster.name);
        cli.info(`You can now use your cluster with:\n\n${kubectlHint(cluster.name, flags.kubeconfig)}\n`);
        if (endpoints.length > 0) cli.info(formatTable(endpoints));
      } finally {
        if (flags.timings && steps.length > 0)
          cli.print(formatWaterfall(steps, cli.host.stdout.columns || 110));
      }
    });
}

function kubectlHint(cluster: string, kubeconfig: string | undefined): string {
  const file = kubeconfig === undefined ? "" : ` --kubeconfig ${shellWord(kubeconfig)}`;
  return `kubectl cluster-info --context kind-${cluster}${file}`;
}
