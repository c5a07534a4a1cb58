import { expect, test } from "vitest";
import { createCluster, inLab, RESOLVE_KUBERNETES } from "../../src/index.ts";
import { deployFakePods } from "../../src/kwok.ts";

test.for(inLab ? ["ipv4", "dual"] : ["ipv4"])(
  "simulated nodes of an %s cluster run pods again after a stop and a start",
  async (ipFamily) => {
    await using cluster = await createCluster({ name: "kwok-restart", config: { networking: { ipFamily } } });
    const { kubectl } = cluster;
    await cluster.kindred(["scale", "simulated-nodes", "--replicas", "20"]);
    await deployFakePods(kubectl, "before", 20);

    await cluster.kindred(["stop", "cluster"]);
    await cluster.kindred(["start", "cluster", "--ready"]);

    await deployFakePods(kubectl, "after", 20);
    await kubectl(["wait", "--for=condition=Ready", "nodes", "--all", "--timeout=120s"]);
    expect(await cluster.runPod(RESOLVE_KUBERNETES)).toContain("10.96.0.1");
  },
);
