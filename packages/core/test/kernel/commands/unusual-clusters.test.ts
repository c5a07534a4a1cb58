import { describe, expect, test } from "vitest";
import { derivedIpv6Subnet } from "../../../src/plan/subnets.ts";
import { failureOf, NODE, world, worldWithSnapshot } from "../../world/world.ts";

const renaming = (kind, nodeRegistration) => ({
  kubeadmConfigPatches: [JSON.stringify({ kind, nodeRegistration })],
});

describe("a Node whose name is not its container's", () => {
  test("is untainted and awaited when it is alone", async () => {
    const made = await world();
    await made.create({
      cluster: renaming("InitConfiguration", { name: "solo" }),
      ready: true,
      waitMs: 60_000,
    });
    expect(made.nodeObjects()).toEqual(["solo"]);
    expect(made.said()).toContain("Ready after");
  });

  test.each([`${NODE}2`, "second"])("is started, and deleted as %s", async (name) => {
    const made = await world();
    const nodes = [
      { role: "control-plane" },
      { role: "control-plane", ...renaming("JoinConfiguration", { name: "second" }) },
    ];
    await (await made.create({ cluster: { nodes } })).stop();
    await made.cluster.start({ ready: true });
    await made.cluster.removeNode(name);
    expect(made.ran(/ drain /)).toEqual([expect.stringContaining("drain second")]);
    expect([made.nodeObjects(), [...made.etcdMembers]]).toEqual([[NODE], [NODE]]);
  });
});

test("a paused cluster is not listed as running, refuses commands with the remedy, and is revived by start", async () => {
  const made = await world();
  await made.create();
  made.provider.container(NODE).pause();
  expect(await made.kindred.list()).toMatchObject([
    { state: "stopped", nodes: [{ running: false, paused: true }] },
  ]);
  expect(await failureOf(made.cluster.addNode())).toMatchObject({
    code: "NOT_RUNNING",
    remedy: expect.stringContaining("start cluster"),
  });
  await made.cluster.start();
  expect(await made.kindred.list()).toMatchObject([{ state: "running" }]);
});

test("a node is not added where the pod subnet has no range for it", async () => {
  const made = await world();
  await made.create({ cluster: { networking: { podSubnet: "10.244.0.0/24" } } });
  expect((await failureOf(made.cluster.addNode())).message).toContain("podSubnet");
  expect(await made.containers()).toEqual([NODE]);
});

test("a restore refuses variables that the snapshot's nodes did not have", async () => {
  const made = await worldWithSnapshot({ nodeEnv: { SAME: "1" } });
  expect((await failureOf(made.restore({ nodeEnv: { OTHER: "1" } }))).message).toContain(
    '"OTHER" cannot be set',
  );
  await made.restore({ nodeEnv: { SAME: "1" } });
  expect(made.provider.container(NODE).spec.env.SAME).toBe("1");
});

describe("networks", () => {
  const network = ({ provider }, name = "kind") => provider.networks.inspect(name, {});
  const asKindMakesIt = {
    name: "kind",
    subnets: [{ cidr: "10.7.0.0/24" }, { cidr: derivedIpv6Subnet("kind", 0) }],
  };

  test("kind's idle network is remade with room for fixed addresses, and the create says so", async () => {
    const made = await world();
    await made.provider.networks.create(asKindMakesIt, {});
    await made.create();
    expect((await network(made)).subnets[0]).toMatchObject({
      cidr: "10.7.0.0/24",
      dynamicRange: "10.7.0.0/26",
    });
    expect(made.said()).toContain('Remade the idle network "kind"');
  });

  test.each([
    { subnets: [{ cidr: "10.7.0.0/24" }] },
    { subnets: [{ cidr: "10.7.0.0/24" }, { cidr: "fd00:7::/64" }] },
    { subnets: [{ cidr: "10.7.0.0/24", gateway: "10.7.0.254" }, asKindMakesIt.subnets[1]] },
    { labels: { team: "a" } },
    { options: { "com.docker.network.bridge.name": "br-own" } },
    { internal: true },
  ])("one with %j is the user's, and is left as it is", async (difference) => {
    const made = await world();
    await made.provider.networks.create({ ...asKindMakesIt, ...difference }, {});
    const before = await network(made);
    await (await made.create()).delete();
    expect(await network(made)).toEqual(before);
  });

  test("a pruned one is made again by start, with its subnets", async () => {
    const made = await world();
    await (await made.create({ extensions: { network: { subnet: "10.9.0.0/22" } } })).stop();
    const { subnets } = await network(made);
    await made.provider.networks.remove("kind", {});
    await made.cluster.start();
    expect((await network(made)).subnets).toEqual(subnets);
  });

  test("a cluster's own goes with it, even if its nodes are gone", async () => {
    const made = await world();
    await made.create({ extensions: { network: { name: "own" } } });
    await made.provider.containers.remove(NODE, {});
    await made.cluster.delete();
    expect(await network(made, "own")).toBeUndefined();
  });

  test("one that two clusters share goes with the last", async () => {
    const made = await world();
    const options = {
      extensions: { network: { name: "own" } },
      stopBeforeKubernetes: true,
      cluster: { networking: { apiServerPort: -1 } },
    };
    const clusters = [
      await made.create({ ...options, name: "a" }),
      await made.create({ ...options, name: "b" }),
    ];
    await clusters[0].delete();
    expect(await network(made, "own")).toBeDefined();
    await clusters[1].delete();
    expect(await network(made, "own")).toBeUndefined();
  });
});
