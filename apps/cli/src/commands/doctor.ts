import type { CommandUnknownOpts } from "@commander-js/extra-typings";
import { KindredError } from "@kindred/core/provider";
import { configOptions, withConfigFlags } from "../arguments/config.ts";
import { outputOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";
import { formatChecks } from "../output/checks.ts";
import { widthOf } from "../output/wrap.ts";

export function registerDoctor(cli: Cli): void {
  withConfigFlags(cli.command("doctor"))
    .description(
      "Check that the engine and its machine suit a cluster, and that the cluster works if it exists",
    )
    .addOption(outputOption())
    .hook("preSubcommand", handDownFlags)
    .action(async ({ output, ...flags }) => {
      const [kindred, options] = await Promise.all([cli.kindred(), configOptions(flags, cli)]);
      const report = await kindred.doctor({ ...options, ...cli.call });
      if (output === "json") cli.printJson(report);
      else cli.print(formatChecks(report.checks, widthOf(cli.host.stdout)));
      if (report.ok) return;
      const failed = new Set(report.checks.filter(({ status }) => status === "failed").map(({ id }) => id));
      throw new KindredError("CHECKS_FAILED", `Checks failed: ${[...failed].join(", ")}`);
    });
}

/** commander gives a flag to the outermost command that knows it, even where it follows a subcommand. */
function handDownFlags(doctor: CommandUnknownOpts, subcommand: CommandUnknownOpts): void {
  for (const option of doctor.options) {
    const key = option.attributeName();
    if (doctor.getOptionValueSource(key) !== "cli") continue;
    if (!subcommand.options.some(({ long }) => long === option.long)) {
      throw new KindredError(
        "INVALID_OPTION",
        `${option.long ?? key} does not apply to "doctor ${subcommand.name()}"`,
      );
    }
    subcommand.setOptionValueWithSource(key, doctor.getOptionValue(key), "cli");
  }
}
