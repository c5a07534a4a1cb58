import type { Scenario } from "../scenario.ts";
import { createApiOnly } from "./api-only.ts";
import { balancers } from "./balancers.ts";
import { createDocker, createPodman, createThree, steadiness } from "./create.ts";
import { executable } from "./executable.ts";
import { createCached, createThreeCached } from "./image-cache.ts";
import { ingress, ingressIdle } from "./ingress.ts";
import { restart, restartControlPlanes, restore } from "./lifecycle.ts";
import { load, loadMemory } from "./load.ts";
import { metrics } from "./metrics.ts";
import { build, createWithImages } from "./node-images.ts";
import { rewind, rewindMany } from "./rewind.ts";
import { simulatedRestart } from "./simulated-restart.ts";
import { simulated } from "./simulated.ts";
import { snapshotSize } from "./snapshot-size.ts";
import { startup } from "./startup.ts";
import { status } from "./status.ts";
import { update } from "./update.ts";
import { upgrade } from "./upgrade.ts";

export const SCENARIOS: readonly Scenario[] = [
  createDocker,
  createPodman,
  createThree,
  createCached,
  createThreeCached,
  createApiOnly,
  steadiness,
  load,
  loadMemory,
  createWithImages,
  build,
  startup,
  status,
  executable,
  restart,
  restartControlPlanes,
  restore,
  update,
  upgrade,
  snapshotSize,
  rewind,
  rewindMany,
  balancers,
  ingress,
  ingressIdle,
  metrics,
  simulated,
  simulatedRestart,
];
