import { expect, test } from "vitest";
import { KindredError } from "../../../../src/index.ts";
import { createWithFixedAddress } from "../../../../src/internal.ts";
import { engine, IMAGE } from "./fixtures.ts";

const subnets = async ({ provider }, name = "kind") => (await provider.networks.inspect(name, {}))?.subnets;
const dual = { networking: { ipFamily: "dual" } };

function withoutIpv6({ provider }) {
  const { create } = provider.networks;
  provider.networks.create = (spec, options) =>
    spec.subnets.some(({ cidr }) => cidr.includes(":"))
      ? Promise.reject(new KindredError("ENGINE_ERROR", "wording that no one has seen before"))
      : create(spec, options);
}

test("five creates at once share one network, and no two nodes share an address", async () => {
  const lab = engine();
  const extensions = { network: { subnet: "10.9.0.0/27" } };
  const clusters = await Promise.all(
    [..."abcde"].map((name) => lab.create({ name, workers: 2, extensions })),
  );
  const nodes = (await Promise.all(clusters.map((cluster) => cluster.nodes()))).flat();
  expect(new Set(nodes.map(({ network }) => network.ipv4)).size).toBe(15);
  expect(await subnets(lab)).toMatchObject([{ cidr: "10.9.0.0/27", dynamicRange: "10.9.0.0/29" }, {}]);
});

test("an address that a stopped container holds is not given out again", async () => {
  const lab = engine();
  const [{ network }] = await (await lab.create()).nodes();
  await lab.provider.containers.stop("kind-control-plane", { graceSeconds: 0 });
  const spec = { name: "other", image: IMAGE, network: { name: "kind" } };
  await expect(
    createWithFixedAddress(lab.provider, spec, { wanted: { ipv4: network.ipv4 } }),
  ).rejects.toMatchObject({ code: "ADDRESS_IN_USE" });
  expect(await lab.names()).toEqual(["kind-control-plane"]);
});

test("an existing network with another subnet is an error", async () => {
  const lab = engine();
  await lab.create({ name: "a", extensions: { network: { subnet: "10.9.0.0/24" } } });
  await expect(lab.create({ name: "b", extensions: { network: { subnet: "10.8.0.0/24" } } })).rejects.toThrow(
    /exists with 10.9.0.0\/24.*not 10.8.0.0\/24/,
  );
  expect(await lab.names()).toEqual(["a-control-plane"]);
});

test("a network that overlaps the pod subnet draws a warning", async () => {
  const lab = engine();
  await lab.provider.networks.create({ name: "kind", subnets: [{ cidr: "10.244.7.0/24" }] }, {});
  await lab.create();
  expect(lab.warnings().join()).toContain("podSubnet 10.244.0.0/16 overlaps 10.244.7.0/24");
});

test("delete removes only a network that was made for that cluster", async () => {
  const lab = engine();
  await lab.provider.networks.create({ name: "theirs", subnets: [{ cidr: "10.7.0.0/24" }] }, {});
  for (const name of ["kind", "theirs", "ours"])
    await (await lab.create({ extensions: { network: { name } } })).delete();
  expect(await subnets(lab, "kind")).toBeDefined();
  expect(await subnets(lab, "theirs")).toBeDefined();
  expect(await subnets(lab, "ours")).toBeUndefined();
});

test("without IPv6 on the host, an IPv4 cluster comes up and a dual-stack one fails early", async () => {
  const lab = engine();
  withoutIpv6(lab);
  await expect(lab.create({ cluster: dual })).rejects.toMatchObject({
    code: "NO_IPV6",
    message: expect.stringContaining("no one has seen"),
  });
  expect(await lab.names()).toEqual([]);
  await lab.create();
  expect(await subnets(lab)).toHaveLength(1);
});

test("an IPv4 cluster comes up where the lack of IPv6 shows only when a container starts", async () => {
  const lab = engine();
  const { start } = lab.provider.containers;
  lab.provider.containers.start = async (container, options) => {
    if ((await subnets(lab)).length > 1) throw new KindredError("ENGINE_ERROR", "ip6tables is missing");
    return start(container, options);
  };
  await lab.create({ workers: 1 });
  expect(await lab.names()).toEqual(["kind-control-plane", "kind-worker"]);
});

test("an unused network of ours without IPv6 gains it for a dual-stack cluster", async () => {
  const lab = engine();
  const subnet = { cidr: "10.7.0.0/24", dynamicRange: "10.7.0.0/26" };
  await lab.provider.networks.create({ name: "kind", subnets: [subnet] }, {});
  const [node] = await (await lab.create({ cluster: dual })).nodes();
  expect(node.network.ipv6).toMatch(/^fc00:f853:ccd:e793:/);
  expect(await subnets(lab)).toMatchObject([subnet, {}]);
});

test("a start that fails for another reason leaves no network without IPv6", async () => {
  const lab = engine();
  lab.provider.containers.start = () => Promise.reject(new KindredError("ENGINE_ERROR", "bad mount"));
  await expect(lab.create()).rejects.toThrow("bad mount");
  expect(await subnets(lab)).toBeUndefined();
});
