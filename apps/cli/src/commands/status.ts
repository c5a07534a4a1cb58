import { nameOption, outputOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";
import { formatStatus } from "../output/status.ts";
import { widthOf } from "../output/wrap.ts";

export function registerStatus(cli: Cli): void {
  cli
    .command("status")
    .description("Show whether each part of a cluster works, and exit with 1 if one does not")
    .addOption(nameOption())
    .addOption(outputOption())
    .action(async ({ name, output }) => {
      const status = await (await cli.cluster(name)).status(cli.call);
      if (output === "json") cli.printJson(status);
      else cli.print(formatStatus(status, widthOf(cli.host.stdout)));
      if (!status.ok) cli.exitStatus = 1;
    });
}
