import { describe } from "vitest";
import { inLab, useCluster } from "../../src/index.ts";
import { contentsTests } from "../suites/rewind-contents.ts";
import { checkpointTests, rewindTests } from "../suites/rewind.ts";

// A network of its own goes with each cluster, and so meets no other engine's.
const on = (provider) =>
  useCluster({ name: provider, provider, extensions: { network: { name: provider } } });

describe.runIf(inLab)("on podman (lab only)", () => {
  const cluster = on("podman");
  checkpointTests(cluster, rewindTests(cluster));
  contentsTests(cluster);
});

describe.runIf(inLab)("on nerdctl (lab only)", () => void rewindTests(on("nerdctl")));
