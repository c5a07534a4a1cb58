import { expect, test } from "vitest";
import { restartTests, useEchoCluster } from "../suites/cluster-commands.ts";

const cluster = useEchoCluster({ provider: "docker", extensions: { registry: true } });
restartTests(cluster);

test("status names an addon that is down, and a start mends it", async () => {
  expect((await cluster.kindred(["status"])).stdout).toMatch(/^Registry: +localhost:5001$/m);
  const { stdout: registry } = await cluster.engine(["ps", "--quiet", "--filter", "publish=5001"]);
  await cluster.engine(["kill", registry]);
  const { checks } = await cluster.status();
  expect(checks).toContainEqual(expect.objectContaining({ id: "registry", status: "failed" }));
  await cluster.kindred(["start", "cluster"]);
  expect((await cluster.status()).ok).toBe(true);
});
