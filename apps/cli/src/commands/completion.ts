import type { Cli } from "../context.ts";
import { identify } from "../identity.ts";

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
        if (shell === "bash") cli.print(bashScript(name));
        else (await import("@bomb.sh/tab")).script(shell, name, name);
      });
  }
}

// The library's script for bash completes no file names, needs bash-completion, and can be sourced only once.
function bashScript(name: string): string {
  return `# bash completion for ${name}
__${name}_complete() {
  local typed=\${COMP_LINE:0:COMP_POINT} words value
  read -ra words <<<"$typed"
  [[ $typed != *" " ]] || words+=("")
  COMPREPLY=()
  while IFS=$'\\t' read -r value _; do
    case $value in
      :0) ;;
      :*) compopt +o default 2>/dev/null ;;
      *) COMPREPLY+=("$value") ;;
    esac
  done < <(${name} complete -- "\${words[@]:1}" 2>/dev/null)
}
complete -o default -F __${name}_complete ${name}`;
}
