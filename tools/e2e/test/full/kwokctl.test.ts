import { expect, test } from "vitest";
import { eventually, inLab } from "../../src/index.ts";
import { deployFakePods, withKwokctl } from "../../src/kwok.ts";

test.runIf(inLab).each(["docker", "podman", "nerdctl"])(
  "kwokctl's cluster on %s survives the engine's own stop and start (in the lab only)",
  async (engine) => {
    await withKwokctl(engine, async ({ kwokctl, kubectl }) => {
      await kwokctl(["stop", "cluster"]);
      await kwokctl(["start", "cluster"]);
      await eventually(() => kubectl(["get", "deployments"]));
      await deployFakePods(kubectl, "second", 2);
      expect((await kubectl(["get", "pods", "--output", "name"])).stdout.split("\n")).toHaveLength(3);
    });
  },
);
