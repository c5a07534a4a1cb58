import { KindredError } from "@kindred/core/provider";
import type { Cli } from "../context.ts";

export function registerBuild(cli: Cli): void {
  cli
    .command("build node-image")
    .description("Not supported: build the image with kind, and use it unchanged")
    .allowUnknownOption()
    .allowExcessArguments()
    .action(() => {
      throw new KindredError("UNSUPPORTED", "kindred does not build node images", {
        remedy:
          'Images built by kind work unchanged: run "build node-image" with kind itself, ' +
          'then pass the image to "create cluster --image".',
      });
    });
}
