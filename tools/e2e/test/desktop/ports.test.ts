// For LAB_HOST=desktop and lima, with E2E_PROVIDER=docker or podman.
import { once } from "node:events";
import { createServer } from "node:net";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { eventually, NODE_IMAGE, scratchDirectory, testCluster } from "../../src/index.ts";
import { playground } from "../../src/load-balancers.ts";
import { ask } from "../../src/traffic.ts";

const FAILING = { reject: false };
const isLima = process.env.LAB_HOST === "lima";
const host = "127.0.0.1";
// As the images from before kind 0.23 are.
const WITHOUT_NFT = "localhost/without-nft:1";

const cluster = testCluster({
  name: "ports",
  image: WITHOUT_NFT,
  config: {
    nodes: [
      {
        role: "control-plane",
        extraPortMappings: [{ containerPort: 30080, hostPort: 18080, listenAddress: host }],
      },
    ],
  },
  extensions: { cloudProvider: { image: NODE_IMAGE } },
});
let web;

beforeAll(async () => {
  const input = `FROM ${NODE_IMAGE}\nRUN rm /usr/sbin/nft\n`;
  await cluster.engine(["build", "--quiet", "--tag", WITHOUT_NFT, "--file", "-", scratchDirectory()], {
    input,
  });
  await cluster.create();
  await anotherProgramOn(3000);
  web = await playground(cluster, "shop");
  const port = { port: 3000, targetPort: 8080, nodePort: 30080 };
  const ports = ["TCP", "UDP"].map((protocol) => ({ ...port, protocol, name: protocol.toLowerCase() }));
  await Promise.all([web.addServer("a", "ports-control-plane"), web.expose({ ports })]);
  await eventually(() => ask({ host, port: 18080 }));
});
afterAll(() => cluster.delete());

async function anotherProgramOn(port) {
  const server = createServer((client) => client.on("error", () => undefined).end("another program\n"));
  await once(server.listen(port, host).unref(), "listening");
  return server;
}

const published = (protocol) =>
  eventually(async () => {
    const annotation = (await web.service()).metadata.annotations["kindred/published"];
    return Number(new RegExp(`/${protocol}=127.0.0.1:(\\d+)`).exec(annotation)[1]);
  });

test("a Service whose port another program has is published on one that leads to it, and is listed", async () => {
  const port = await published("TCP");
  expect((await ask({ host, port, limitMs: 30_000 })).pod).toBe("a");
  const row = new RegExp(`^127.0.0.1:${port}/tcp +shop/web +3000 +service$`, "m");
  expect((await cluster.kindred(["get", "ports"])).stdout).toMatch(row);
  expect((await cluster.kindred(["status"], FAILING)).stdout).toMatch(row);
});

test("UDP is published only if the virtual machine forwards it", async () => {
  if (isLima) {
    await eventually(async () => expect((await web.events()).join()).toMatch(/does not forward \S+\/udp/));
    expect((await web.service()).metadata.annotations["kindred/published"]).not.toContain("UDP");
  } else {
    const port = await published("UDP");
    expect((await eventually(() => ask({ host, port, protocol: "UDP" }))).pod).toBe("a");
  }
});

test("an added port works when its create returns, and is free when its delete returns", async () => {
  for (let round = 0; round < 2; round++) {
    await cluster.kindred(["create", "port", "18081:30080"]);
    expect((await ask({ host, port: 18081, limitMs: 30_000 })).pod).toBe("a");
    await cluster.kindred(["delete", "port", "18081"]);
    await once((await anotherProgramOn(18081)).close(), "close");
  }
});

test("a start fails if another program has taken a port of the config", async () => {
  await cluster.kindred(["stop", "cluster", "--grace", "0s"]);
  const server = await eventually(() => anotherProgramOn(18080));
  onTestFinished(() => void server.close());
  const { exitCode, stderr } = await cluster.kindred(["start", "cluster"], FAILING);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(isLima ? "127.0.0.1:18080/tcp leads to another program" : /18080.*already in use/);
});
