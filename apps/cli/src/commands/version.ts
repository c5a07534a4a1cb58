import type { Cli } from "../context.ts";
import { identify, versionLine } from "../identity.ts";

export function registerVersion(cli: Cli): void {
  const { launcher } = cli.host;
  cli
    .command("version")
    .description("Print the version; with -q, the number alone")
    .action(() => cli.print(cli.globals().quiet ? identify(launcher).version : versionLine(launcher)));
}
