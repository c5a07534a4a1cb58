import { expect, test } from "vitest";
import { useCluster } from "../../src/index.ts";
import { expectHealthyEtcd } from "../../src/cluster-checks.ts";
import { rewindTests } from "../suites/rewind.ts";

const CONTROL_PLANES = ["control-plane", "control-plane2", "control-plane3"];
const cluster = useCluster({ name: "three", args: ["--control-planes", "3", "--workers", "1"] });
rewindTests(cluster);

test("etcd stays healthy, and a rewind is refused once a node has gone", async () => {
  await expectHealthyEtcd(cluster, CONTROL_PLANES);
  await cluster.kindred(["delete", "node", "three-worker", "--force"]);
  expect(await cluster.kindred(["rewind", "cluster"], { reject: false })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('node "three-worker" was removed'),
  });
});
