import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { createKindred } from "@kindred/core";
import dockerProvider from "@kindred/provider-docker";
import { afterEach, expect, test } from "vitest";
import {
  configFile,
  derivedNodeImage,
  docker,
  engineContents,
  kindred,
  KINDRED_BIN,
  lines,
  NODE_IMAGE,
  scratchDirectory,
  testCluster,
} from "../../src/index.ts";

const cluster = testCluster({ name: "doomed" });
const create = (...args) => cluster.kindred(["create", "cluster", ...args], { reject: false });
afterEach(() => cluster.delete());

async function expectNothingLeft() {
  expect(await engineContents()).toEqual({ containers: [], volumes: [] });
  expect(
    lines(await docker(["network", "ls", "--format", "{{.Name}}"])).filter((name) =>
      /probe|doomed/.test(name),
    ),
  ).toEqual([]);
  expect(readdirSync(dirname(cluster.kubeconfig))).toEqual([]);
}

test.each([
  ["SIGINT", "Starting node"],
  ["SIGTERM", "Preparing node"],
  ["SIGINT", "Starting control-plane"],
])("%s during %j leaves nothing", async (signal, step) => {
  const config = configFile({}, { network: { name: "doomed" } });
  const args = [
    "create",
    "cluster",
    "--name",
    "doomed",
    "--image",
    NODE_IMAGE,
    "--workers",
    "1",
    "--config",
    config,
  ];
  const child = spawn(process.execPath, [KINDRED_BIN, ...args], {
    env: { ...process.env, ...cluster.env },
    detached: true,
  });
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    const seen = stderr.includes(step);
    stderr += chunk;
    // To the whole group, as a terminal sends Ctrl-C.
    if (!seen && stderr.includes(step)) setTimeout(() => process.kill(-child.pid, signal), 150);
  });
  const [exitCode] = await once(child, "close");
  expect(stderr).toContain(step);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(exitCode).toBeGreaterThan(0);
  await expectNothingLeft();
});

test("a node that dies at boot fails the create with its exit code and last lines, and keeps its logs", async () => {
  const image = await derivedNodeImage("kindred-test/dies", {
    "/usr/local/bin/entrypoint": "#!/bin/sh\necho no cgroups today\nexit 42\n",
  });
  const { exitCode, stderr } = await create("--image", image);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/exited with code 42.*\n.*no cgroups today/);
  const logs = stderr.match(/logs are in (\S+)/)[1];
  expect(readFileSync(join(logs, "doomed-control-plane/serial.log"), "utf8")).toContain("no cgroups today");
  await expectNothingLeft();

  expect((await create("--image", image, "--retain")).exitCode).toBe(1);
  expect((await engineContents()).containers).toEqual(["doomed-control-plane"]);
});

test("a kubelet that will not start has its error quoted", async () => {
  const patch = {
    kind: "InitConfiguration",
    nodeRegistration: { kubeletExtraArgs: { "no-such-flag": "1" } },
  };
  const { exitCode, stderr } = await create(
    "--image",
    NODE_IMAGE,
    "--config",
    configFile({ kubeadmConfigPatches: [JSON.stringify(patch)] }),
  );
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/the kubelet will not start[^]*unknown flag: --no-such-flag/);
  expect(existsSync(join(stderr.match(/logs are in (\S+)/)[1], "doomed-control-plane/kubelet.log"))).toBe(
    true,
  );
  await expectNothingLeft();
});

test("an unwritable kubeconfig is refused before any container exists", async () => {
  const { exitCode, stderr } = await create("--image", NODE_IMAGE, "--kubeconfig", "/proc/kubeconfig");
  expect(exitCode).toBe(1);
  expect(stderr).toContain("/proc/kubeconfig");
  expect(stderr).not.toContain("Creating cluster");
});

test("the loser of two creates with one name does not harm the winner", async () => {
  const options = { name: "doomed", image: NODE_IMAGE, stopBeforeKubernetes: true };
  const results = await Promise.allSettled(
    [1, 2].map(() => createKindred({ provider: dockerProvider() }).create(options)),
  );
  expect(results.map((result) => result.reason?.code ?? "created").sort()).toEqual([
    "CLUSTER_EXISTS",
    "created",
  ]);
  expect(lines(await docker(["ps", "--format", "{{.Names}}"]))).toEqual(["doomed-control-plane"]);
});

test("with no engine, the error lists each one tried and why it failed", async () => {
  const path = scratchDirectory();
  symlinkSync(process.execPath, join(path, "node"));
  const socket = `unix://${path}/absent.sock`;
  const { exitCode, stderr } = await kindred(["create", "cluster"], {
    reject: false,
    env: { PATH: path, DOCKER_HOST: socket, CONTAINER_HOST: socket, KUBECONFIG: cluster.kubeconfig },
  });
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/docker: .+\n[^]*nerdctl: .+\n[^]*podman: .+/);
});
