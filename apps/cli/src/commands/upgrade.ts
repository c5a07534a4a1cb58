import { nameOption } from "../arguments/options.ts";
import { parseLimit } from "../arguments/values.ts";
import type { Cli } from "../context.ts";

export function registerUpgrade(cli: Cli): void {
  cli
    .command("upgrade cluster")
    .description("Take a running cluster to a later patch or the next minor version, and keep its data")
    .addOption(nameOption())
    .option("--kubernetes-version <version>", "use the published image of a version, such as 1.35 or v1.35.8")
    .option("--image <image>", "the node image to move to")
    .option("--control-plane-only", "leave the workers on their version, to test version skew")
    .option("--boot-timeout <duration>", "how long a node may take to boot", parseLimit)
    .action(async ({ name, bootTimeout, ...flags }) => {
      const cluster = await cli.cluster(name);
      const { version, changed } = await cluster.upgrade({
        ...flags,
        bootTimeoutMs: bootTimeout,
        ...cli.call,
      });
      const subject = flags.controlPlaneOnly ? "The control plane of cluster" : "Cluster";
      cli.info(`${subject} "${cluster.name}" ${changed ? "now" : "already"} runs Kubernetes ${version}`);
    });
}
