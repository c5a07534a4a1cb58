import type { Cli } from "../context.ts";
import { identify } from "../identity.ts";
import bashScript from "./scripts/completion.sh";

const SHELLS = ["bash", "fish", "powershell", "zsh"];

/** Each script asks `complete -- WORDS` for its candidates. */
export function registerCompletion(cli: Cli): void {
  const { name } = identify(cli.host.launcher);
  cli.command("completion").description("Print a shell completion script");
  for (const shell of SHELLS) {
    cli
      .command(`completion ${shell}`)
      .description(`Print the completion script for ${shell}`)
      .action(async () => {
        // The library's script for bash completes no file names, needs bash-completion, and can be sourced only once.
        if (shell === "bash") cli.print(bashScript.trimEnd().replaceAll("kindred", name));
        else (await import("@bomb.sh/tab")).script(shell, name, name);
      });
  }
}
