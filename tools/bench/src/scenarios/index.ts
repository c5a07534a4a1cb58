import type { Scenario } from "../scenario.ts";
import { balancers } from "./balancers.ts";
import { createDocker, createPodman, createThree, steadiness } from "./create.ts";
import { executable } from "./executable.ts";
import { restart, restore } from "./lifecycle.ts";
import { load, loadMemory } from "./load.ts";
import { simulated } from "./simulated.ts";
import { startup } from "./startup.ts";
import { status } from "./status.ts";

export const SCENARIOS: readonly Scenario[] = [
  createDocker,
  createPodman,
  createThree,
  steadiness,
  load,
  loadMemory,
  startup,
  status,
  executable,
  restart,
  restore,
  balancers,
  simulated,
];
