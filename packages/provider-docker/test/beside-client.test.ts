import { copyFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MACHINE, scratchDirectory, stubClient } from "../../provider-kit/test/stub-client.ts";
import { stubServer } from "../../provider-kit/test/stub-server.ts";
import docker from "../src/index.ts";

/** A daemon with one container, and a compiled client that prints nothing and succeeds. */
async function machine(clientName = "docker", server = "Docker/28.0.1 (linux)") {
  const requests = [];
  const DOCKER_HOST = await stubServer(({ url }, response) => {
    requests.push(url.split("?")[0]);
    if (url.includes("private")) return response.writeHead(404).end("pull access denied");
    const row = { Id: "1", Names: ["/node"], State: "running" };
    response
      .setHeader("Server", server)
      .end(url === "/_ping" ? "OK" : JSON.stringify(url.startsWith("/images") ? {} : [row]));
  });
  const HOME = scratchDirectory();
  copyFileSync("/usr/bin/true", join(HOME, clientName));
  if (clientName !== "docker") symlinkSync(clientName, join(HOME, "docker"));
  return { requests, env: { PATH: HOME, HOME, DOCKER_HOST } };
}

const namesOn = async (env) => (await docker({ env }).containers.list({}, {})).map(({ name }) => name);

test("beside docker's own client, the local socket is asked", async () => {
  const { env } = await machine();
  expect(await namesOn(env)).toEqual(["node"]);
  expect(await docker({ env }).ping({})).toEqual({ version: "28.0.1", via: "docker" });
});

test("the client creates, and pulls what the daemon was refused, since it has the user's settings", async () => {
  const { env, requests } = await machine();
  const { images, containers } = docker({ env });
  await images.pull("private/image:1", {});
  await containers.create({ ...MACHINE, machine: false }, {});
  await docker({ env: { ...env, DOCKER_CONTENT_TRUST: "1" } }).images.pull("public/image:1", {});
  expect(requests.filter((path) => path.endsWith("/create"))).toEqual(["/images/create"]);
});

test.for([
  ["is a link to another program", "nerdctl", {}],
  ["has both a host and a context", "docker", { DOCKER_CONTEXT: "far" }],
  ["has an unknown context", "docker", { DOCKER_HOST: "", DOCKER_CONTEXT: "absent" }],
  ["is a script", "docker", () => ({ PATH: stubClient("docker", {}).env.PATH })],
  [
    "has a socket that we cannot open",
    "docker",
    () => ({ DOCKER_HOST: `unix://${scratchDirectory()}/none` }),
  ],
])("a client that %s takes every call", async ([, name, settings]) => {
  const { env, requests } = await machine(name);
  expect(await namesOn({ ...env, ...(typeof settings === "function" ? settings() : settings) })).toEqual([]);
  expect(requests).toEqual([]);
});

test("another engine at docker's socket is left to the client", async () => {
  const { env, requests } = await machine("docker", "Libpod/5.4.2 (linux)");
  expect(await namesOn(env)).toEqual([]);
  expect(requests).toEqual(["/_ping"]);
});
