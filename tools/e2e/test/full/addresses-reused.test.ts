// Sockets that are still closing keep a dead container's network namespace. An open file stands in for them here.
import { open } from "node:fs/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { inLab, program, testCluster } from "../../src/index.ts";

describe.runIf(inLab).each(["docker", "podman", "nerdctl"])("on %s (lab only: needs root)", (provider) => {
  const cluster = testCluster({ name: "reused", provider });
  const interfaces = async () =>
    JSON.parse((await program("ip")(["-json", "link", "show", "type", "veth"])).stdout);

  async function expectUnpluggedBy(command) {
    const { stdout: pid } = await program(provider)([
      "inspect",
      "--format={{.State.Pid}}",
      "reused-control-plane",
    ]);
    const namespace = await open(`/proc/${pid}/ns/net`);
    onTestFinished(() => namespace.close());
    expect(await interfaces()).toHaveLength(1);
    await cluster.kindred([command, "cluster"]);
    expect(await interfaces(), `after ${command}`).toEqual([]);
  }

  test("a node that is stopped or deleted no longer answers for its address", async () => {
    onTestFinished(async () => {
      await cluster.delete();
      // The next engine's network asks for the same IPv6 range.
      await program(provider)(["network", "rm", "kind"]);
    });
    await cluster.create();
    await expectUnpluggedBy("stop");
    await cluster.kindred(["start", "cluster"]);
    await expectUnpluggedBy("delete");
  });
});
