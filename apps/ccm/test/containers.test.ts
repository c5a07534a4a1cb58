import { fakeProvider } from "@kindred/provider-kit/testing";
import { expect, test } from "vitest";
import { addressesOf, Balancers } from "../src/balancer/balancers.ts";
import { Helpers } from "../src/balancer/helpers.ts";
import { publish } from "../src/balancer/publishers.ts";

const { signal } = new AbortController();
const setup = { image: "node", network: "kind", restart: "once" };
const request = { service: "default/web", setup, required: {}, previous: {} };
const listeners = [{ family: "ipv4", address: "172.18.90.1", protocol: "tcp", port: 80, nodes: [] }];

async function engine(options = {}) {
  const provider = fakeProvider({ images: ["node"], ...options });
  await provider.networks.create({ name: "kind", subnets: [{ cidr: "172.18.0.0/16" }] }, {});
  const manager = (cluster = "dev") => {
    const helpers = new Helpers(provider, cluster);
    return { helpers, balancers: new Balancers(helpers) };
  };
  return { ...manager(), manager, provider, listing: () => provider.containers.list({}, {}) };
}

test("a listing from before a balancer was created does it no harm", async () => {
  const { helpers, balancers, listing } = await engine();
  const { id } = await balancers.ensure(request, signal);
  expect(helpers.observe([])).toEqual(["default/web"]);
  await balancers.ensure(request, signal);
  expect(await listing()).toMatchObject([{ id, running: true }]);
});

test("a manager that has not yet seen a balancer leaves it running, and then adopts it", async () => {
  const { balancers, manager, listing } = await engine();
  const { id } = await balancers.ensure(request, signal);
  const next = manager();
  await expect(next.balancers.ensure(request, signal)).rejects.toMatchObject({ code: "NAME_IN_USE" });
  next.helpers.observe(await listing());
  expect(await next.balancers.ensure(request, signal)).toMatchObject({ id, running: true });
});

test("a Service keeps its former address, unless that is taken or the engine may hand it out", async () => {
  const { manager } = await engine();
  const place = async (cluster, ipv4) =>
    addressesOf(await manager(cluster).balancers.ensure({ ...request, previous: { ipv4 } }, signal)).ipv4;
  expect(await place("original", "172.18.90.1")).toBe("172.18.90.1");
  expect(await place("clone", "172.18.90.1")).not.toBe("172.18.90.1");
  expect(await place("taken-over", "172.18.0.5")).not.toBe("172.18.0.5");
  expect(await place("moved", "10.89.0.100")).toMatch(/^172\.18\./);
});

test("an image without nft is reported with the flag that cures it, on every try", async () => {
  const { balancers } = await engine({ exec: () => ({ exitCode: 127, stderr: "nft: command not found" }) });
  const balancer = await balancers.ensure(request, signal);
  for (let tries = 0; tries < 2; tries++) {
    await expect(balancers.route(balancer, listeners, signal)).rejects.toMatchObject({
      message: expect.stringContaining("nft: command not found"),
      remedy: expect.stringContaining("--lb-image"),
    });
  }
});

test("a host port that is taken is replaced by a spare one, unless it was asked for", async () => {
  const { helpers, listing, provider } = await engine();
  const open = async (service, hostPort) => {
    const ports = [{ port: 80, protocol: "tcp", hostPort }];
    const where = { address: "172.18.90.1", listenAddress: "127.0.0.1", engine: await provider.info({}) };
    return (await publish(helpers, { service, setup, ports, ...where }, signal)).open;
  };
  expect(await open("a/web")).toMatchObject([{ hostAddress: "127.0.0.1", hostPort: 80 }]);
  expect((await open("b/web"))[0].hostPort).toBeGreaterThanOrEqual(20_000);
  await expect(open("c/web", 80)).rejects.toMatchObject({ code: "PORT_IN_USE" });
  expect(await listing()).toHaveLength(2);
});
