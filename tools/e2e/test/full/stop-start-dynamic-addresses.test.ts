import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { BUSYBOX_IMAGE, docker, inLab, useCluster } from "../../src/index.ts";
import { expectHealthyEtcd, stateOf } from "../../src/cluster-checks.ts";

const network = "dynamic";
const occupy = (name: string) =>
  docker(["run", "--detach", "--name", name, "--network", network, BUSYBOX_IMAGE, "sleep", "1d"]);

// Only in the lab is it known how the engine hands out addresses.
describe.runIf(inLab)("several control planes on a network without fixed addresses", () => {
  beforeAll(async () => {
    await docker(["network", "create", network]);
    await occupy("resident");
  });
  afterAll(async () => {
    await docker(["rm", "--force", "resident", "intruder"]);
    await docker(["network", "rm", network]);
  });
  const cluster = useCluster({
    name: "drift",
    args: ["--control-planes", "2"],
    extensions: { network: { name: network }, restartPolicy: "always" },
    ready: false,
  });

  test("stay stopped, though they are set to come back after a reboot", async () => {
    await cluster.kindred(["stop", "cluster"]);
    const policy = await docker([
      "inspect",
      "--format={{.HostConfig.RestartPolicy.Name}}",
      "drift-control-plane2",
    ]);
    expect(policy.stdout).toMatch(/always|unless-stopped/);
    expect(await stateOf(cluster)).toBe("stopped");
  });

  test("say which addresses moved, and recover once those are free again", async () => {
    await cluster.kindred(["stop", "cluster"]);
    await occupy("intruder");
    const { exitCode, stderr } = await cluster.kindred(["start", "cluster"], { reject: false });
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/drift-control-plane was [\d.]+ and is now [\d.]+/);

    await cluster.kindred(["stop", "cluster"]);
    await docker(["rm", "--force", "intruder"]);
    await cluster.kindred(["start", "cluster"]);
    await expectHealthyEtcd(cluster, ["control-plane", "control-plane2"]);
  });
});
