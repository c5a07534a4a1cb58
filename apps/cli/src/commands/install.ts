import { relative } from "node:path";
import { findProgram } from "@kindred/core/provider";
import type { Cli } from "../context.ts";

export function registerInstall(cli: Cli): void {
  cli
    .command("install kind-shim")
    .description("Write an executable named kind that runs kindred, for tools that call kind")
    .argument("<directory>", "where to write it")
    .option("--force", "replace another program named kind")
    .action(async (directory, { force = false }) => {
      const { installShim } = await import("../shim.ts");
      const shim = await installShim({ directory, force, launcher: cli.host.launcher });
      cli.info(`Installed ${shim}`);
      const found = findProgram("kind", cli.host.env);
      // Windows ignores the case of a path.
      if (found !== undefined && relative(found, shim) === "") return;
      const remedy = `Put ${directory} first on PATH.`;
      cli.warn(
        found === undefined ? "the shim is not on PATH" : `PATH leads to ${found}, not to the shim`,
        remedy,
      );
    });
}
