import type { Cli } from "../cli.ts";
import { registerNodes } from "./nodes.ts";
import { registerPower } from "./power.ts";
import { registerSnapshots } from "./snapshots.ts";

export function registerLasting(cli: Cli): void {
  registerPower(cli);
  registerNodes(cli);
  registerSnapshots(cli);
}
