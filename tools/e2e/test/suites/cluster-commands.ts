// Commands on a cluster that exists: status, ports, limits, shell, manifests and the host's name.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import {
  BUSYBOX_IMAGE,
  eventually,
  kindred,
  KINDRED_BIN,
  lines,
  NODE_IMAGE,
  scratchDirectory,
  toYaml,
  useCluster,
} from "../../src/index.ts";
import { expectHostAnswers } from "./host-name.ts";

const NODE_PORT = 30007;
const WORKER = "day-worker";
const FAILING = { reject: false };

/** A folder in which each object comes before what it needs. */
function manifestFolder() {
  const folder = scratchDirectory();
  const metadata = { name: "echo", namespace: "shop", labels: { app: "echo" } };
  const echo = "socat UDP-RECVFROM:7,fork PIPE & exec socat TCP-LISTEN:7,fork,reuseaddr PIPE";
  const containers = [
    { name: "echo", image: BUSYBOX_IMAGE, imagePullPolicy: "Never", command: ["sh", "-c", echo] },
  ];
  const ports = ["TCP", "UDP"].map((protocol) => ({
    name: protocol.toLowerCase(),
    protocol,
    port: 7,
    nodePort: NODE_PORT,
  }));
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const definition = {
    group: "example.test",
    scope: "Namespaced",
    names: { kind: "Widget", plural: "widgets" },
    versions: [{ name: "v1", served: true, storage: true, schema }],
  };
  writeFileSync(
    join(folder, "a.yaml"),
    toYaml([
      { apiVersion: "example.test/v1", kind: "Widget", metadata, spec: { size: 3 } },
      { apiVersion: "v1", kind: "Pod", metadata, spec: { containers, terminationGracePeriodSeconds: 0 } },
      {
        apiVersion: "v1",
        kind: "Service",
        metadata,
        spec: { type: "NodePort", selector: metadata.labels, ports },
      },
    ]),
  );
  mkdirSync(join(folder, "z"));
  writeFileSync(
    join(folder, "z/needed.yml"),
    toYaml([
      {
        apiVersion: "apiextensions.k8s.io/v1",
        kind: "CustomResourceDefinition",
        metadata: { name: "widgets.example.test" },
        spec: definition,
      },
      { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } },
    ]),
  );
  return folder;
}

export function useEchoCluster({ provider, extensions = {} }) {
  const cluster = useCluster({
    name: "day",
    provider,
    args: ["--workers", "1"],
    extensions: {
      resources: { worker: { cpus: "500m", memory: "1 GB" } },
      manifests: [manifestFolder()],
      ...extensions,
    },
  });
  const shell = (node, command, options) =>
    kindred(["shell", "--name", cluster.name, node, "--", ...command], { env: cluster.env, ...options });
  const status = async () => JSON.parse((await cluster.kindred(["status", "-o", "json"], FAILING)).stdout);
  return { ...cluster, shell, status };
}

async function echoed(socket, text) {
  socket.write(text);
  return String((await once(socket, "data", { signal: AbortSignal.timeout(3000) }))[0]);
}

async function expectEcho(port, host = "127.0.0.1") {
  await eventually(async () => {
    const socket = connect(port, host);
    expect(await echoed(socket, "tcp").finally(() => socket.destroy())).toBe("tcp");
  });
}

async function expectUdpEcho(port) {
  const socket = createSocket("udp4");
  onTestFinished(() => void socket.close());
  await eventually(async () => {
    socket.send("udp", port, "127.0.0.1");
    expect(String((await once(socket, "message", { signal: AbortSignal.timeout(1000) }))[0])).toBe("udp");
  });
}

async function addPort(cluster, hostPort, suffix = "") {
  onTestFinished(() => cluster.kindred(["delete", "port", String(hostPort)]));
  await cluster.kindred(["create", "port", `${hostPort}:${NODE_PORT}${suffix}`]);
}

export function limitTests(cluster) {
  test("a pod that asks for more than a node's limit stays Pending", async () => {
    const { allocatable } = (await cluster.get("node", WORKER)).status;
    expect(allocatable.cpu).toBe("500m");
    expect(Number.parseInt(allocatable.memory) * 1024).toBeCloseTo(1e9, -4);
    const containers = [
      { name: "main", image: BUSYBOX_IMAGE, resources: { requests: { memory: "2500Mi" } } },
    ];
    await cluster.apply({
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: "greedy" },
      spec: { containers },
    });
    onTestFinished(() => cluster.kubectl(["delete", "pod", "greedy"]));
    await eventually(async () =>
      expect((await cluster.get("pod", "greedy")).status.conditions[0].message).toContain(
        "Insufficient memory",
      ),
    );
  });

  test("the engine enforces a node's limits", async () => {
    const read = async (v2, v1) =>
      (await cluster.shell(WORKER, ["sh", "-c", `cd /sys/fs/cgroup; cat ${v2} 2>/dev/null || cat ${v1}`]))
        .stdout;
    expect(Number(await read("memory.max", "memory/memory.limit_in_bytes"))).toBeCloseTo(1e9, -4);
    expect((await read("cpu.max", "cpu/cpu.cfs_quota_us")).split(" ")[0]).toBe("50000");
    const throttled = async () =>
      Number(/nr_throttled (\d+)/.exec(await read("cpu.stat", "cpu/cpu.stat"))[1]);
    const before = await throttled();
    await eventually(async () => {
      await cluster.shell(WORKER, ["sh", "-c", "timeout 1 yes >/dev/null & timeout 1 yes >/dev/null; wait"]);
      expect(await throttled()).toBeGreaterThan(before);
    });
  });
}

export function runningClusterTests(cluster) {
  limitTests(cluster);

  test("the manifests are applied, each after what it needs", async () => {
    expect((await cluster.get("widget", "echo", "-n", "shop")).spec).toEqual({ size: 3 });
  });

  test("status shows a healthy cluster within 80 columns", async () => {
    const output = await cluster.kindred(["status"]);
    expect(output.stdout).toMatch(/^day-control-plane +Ready +[\d.]+ +\d+\.\d\d +[\d.]+[MG]i/m);
    expect(output.stdout).toContain("✓ dns");
    expect(lines(output).filter((line) => line.length > 80)).toEqual([]);
    const { ok, nodes } = await cluster.status();
    expect(ok).toBe(true);
    expect(nodes.at(-1).usage.memoryBytes).toBeGreaterThan(20e6);
    expect(nodes.at(-1).usage.memoryBytes).toBeLessThan(nodes.at(-1).limits.memoryBytes);
  });

  test("the wide listings give states and addresses", async () => {
    const clusters = await kindred(["get", "clusters", "-o", "wide"], { env: cluster.env });
    expect(clusters.stdout).toMatch(/^day +running +(\d)\/\1 +https:\/\/127.0.0.1:\d+ /m);
    const nodes = JSON.parse((await cluster.kindred(["get", "nodes", "-o", "json"])).stdout);
    const { addresses } = (await cluster.get("node", nodes[0].name)).status;
    expect(addresses).toContainEqual({ type: "InternalIP", address: nodes[0].ipv4 });
  });

  test("--if-missing takes the cluster's own config, and says where another differs", async () => {
    const { stdout: input } = await cluster.kindred(["get", "config"]);
    const again = ["create", "cluster", "--if-missing", "--config", "-"];
    expect((await cluster.kindred(again, { input })).stderr).toContain("exists and is running");
    const refused = await cluster.kindred([...again, "--image", "other:1"], { input, ...FAILING });
    expect(refused.exitCode).toBe(1);
    expect(refused.stderr).toContain('nodes[0].image: "other:1" here, but');
  });

  test("ports come and go without cutting another's connection", async () => {
    await addPort(cluster, 18001);
    await expectEcho(18001);
    const held = connect(18001, "127.0.0.1");
    onTestFinished(() => void held.destroy());
    expect(await echoed(held, "before")).toBe("before");

    await addPort(cluster, 18002, "/udp");
    await expectUdpEcho(18002);
    expect((await cluster.kindred(["get", "ports"])).stdout).toMatch(
      /^127.0.0.1:18002\/udp +day-control-plane +30007 +added$/m,
    );
    await cluster.kindred(["delete", "port", "18002"]);
    expect((await cluster.kindred(["get", "ports"])).stdout).not.toContain("18002");
    expect(await echoed(held, "after")).toBe("after");
  });

  test("a taken port and an unknown node are refused with the remedy", async () => {
    const server = createServer();
    await once(server.listen(18003, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const taken = await cluster.kindred(["create", "port", "18003:80"], FAILING);
    expect(taken.stderr).toMatch(/18003.* already in use\nStop the program/);
    const unknown = await cluster.kindred(["create", "port", "18004:80", "--node", "wroker"], FAILING);
    expect(unknown.stderr).toContain('has no node "wroker"\nIts nodes are: day-control-plane');
    expect((await cluster.engine(["ps", "--all"])).stdout).not.toMatch(/1800[34]/);
  });

  test("shell passes arguments, input, both outputs and the exit status", async () => {
    const command = ["sh", "-c", 'cat; echo "$0" >&2; exit 7', "$HOME 'a  b'"];
    expect(await cluster.shell(WORKER, command, { input: "in", ...FAILING })).toEqual({
      stdout: "in",
      stderr: "$HOME 'a  b'",
      exitCode: 7,
    });
    expect((await cluster.shell("control-plane", ["no-such-program"], FAILING)).exitCode).toBe(127);
  });

  test("shell gives a terminal that follows the user's", async () => {
    const named = join(scratchDirectory(), "tty");
    const command = 'tty >"$NAMED"; stty rows 30 cols 100; exec node "$KINDRED" shell --name day';
    const env = { ...cluster.env, NAMED: named, KINDRED: KINDRED_BIN, SHELL: "/bin/sh" };
    const session = execa("script", ["--quiet", "--return", "--command", command, "/dev/null"], {
      env,
      ...FAILING,
    });
    onTestFinished(() => void session.kill());
    let screen = "";
    session.stdout.on("data", (data) => (screen += data));
    const expectSize = (size) =>
      eventually(async () => {
        if (!screen.includes(size)) session.stdin.write("stty size\r");
        expect(screen).toContain(size);
      }, 30_000);
    await eventually(async () => expect(screen).toContain("root@day-control-plane"));
    await expectSize("30 100");
    await execa("stty", ["--file", readFileSync(named, "utf8").trim(), "rows", "41", "cols", "123"]);
    await expectSize("41 123");
    // Ctrl-C ends the command in the node, and not the session.
    session.stdin.write("echo $((6 * 7))th; sleep 600\r");
    await eventually(async () => expect(screen).toContain("42th"));
    session.stdin.write("\x03");
    await eventually(async () => expect(screen).toMatch(/\^C[^]*root@/));
    session.stdin.write("exit 5\r");
    expect((await session).exitCode).toBe(5);
  });

  test("nodes and pods reach the host by its name", async () => {
    await expectHostAnswers(cluster, ["control-plane", WORKER]);
  });

  test("status and doctor name a stopped node, and their remedy mends it", async () => {
    await cluster.kindred(["stop", "node", WORKER, "--grace", "0s"]);
    onTestFinished(() => cluster.kindred(["start", "node", WORKER, "--ready"]));
    const status = await cluster.kindred(["status"], FAILING);
    const doctor = await cluster.kindred(["doctor"], FAILING);
    expect([status.exitCode, doctor.exitCode]).toEqual([1, 1]);
    expect(doctor.stdout).toMatch(/✗ nodes .* is stopped/);
    expect((await cluster.shell(WORKER, ["true"], FAILING)).stderr).toContain("is not running");
    const [, remedy] = / is stopped\n +kindred (.*)/.exec(status.stdout);
    await kindred([...remedy.split(" "), "--ready"], { env: cluster.env });
    expect((await cluster.status()).checks.filter(({ status }) => status !== "ok")).toEqual([]);
    expect((await cluster.shell(WORKER, ["getent", "hosts", "host.kindred.internal"])).stdout).toContain(
      "host.kindred",
    );
  });
}

export function restartTests(cluster) {
  test("a stopped cluster says so, and --if-missing brings it back with its ports", async () => {
    await addPort(cluster, 18005);
    const { stdout: input } = await cluster.kindred(["get", "config"]);
    await cluster.kindred(["stop", "cluster"]);
    expect((await cluster.engine(["ps"])).stdout).not.toContain("18005");
    for (const args of [
      ["status"],
      ["create", "port", "18006:80"],
      ["shell"],
      ["create", "cluster", "--image", NODE_IMAGE],
    ]) {
      const { exitCode, stdout, stderr } = await cluster.kindred(args, FAILING);
      expect([exitCode, stdout + stderr]).toEqual([
        1,
        expect.stringContaining("kindred start cluster --name day"),
      ]);
    }
    await cluster.kindred(["create", "cluster", "--if-missing", "--ready", "--config", "-"], { input });
    await expectEcho(18005);
    await expectHostAnswers(cluster, ["control-plane"]);
  });

  test("--replace restores ports, a node's own image and limits, and the API port", async () => {
    await cluster.engine(["tag", NODE_IMAGE, "example.test/node:other"]);
    const own = ["--image", "example.test/node:other", "--cpus", "0.25", "--memory", "256Mi"];
    const { stdout: node } = await cluster.kindred(["create", "node", ...own, "--ready"]);
    onTestFinished(() => cluster.kindred(["delete", "node", node, "--force"]));
    await addPort(cluster, 18007);
    const kubeconfig = readFileSync(cluster.kubeconfig, "utf8");
    await cluster.kindred(["create", "snapshot", "day"]);
    onTestFinished(() => kindred(["delete", "snapshot", "day"]));
    await cluster.kubectl(["create", "configmap", "later"]);

    const restore = ["create", "cluster", "--from-snapshot", "day", "--ready"];
    expect((await cluster.kindred(restore, FAILING)).stderr).toContain("Pass --replace");
    await cluster.kindred([...restore, "--replace"]);
    expect((await cluster.kubectl(["get", "configmaps"])).stdout).not.toContain("later");
    expect(readFileSync(cluster.kubeconfig, "utf8")).toBe(kubeconfig);
    await expectEcho(18007);
    const nodes = JSON.parse((await cluster.kindred(["get", "nodes", "-o", "json"])).stdout);
    expect(nodes.find(({ name }) => name === node)).toMatchObject({
      image: "example.test/node:other",
      limits: { cpus: 0.25, memoryBytes: 2 ** 28 },
    });
    expect((await cluster.get("node", node)).status.allocatable).toMatchObject({
      cpu: "250m",
      memory: "256Mi",
    });
    await expectHostAnswers(cluster, [node]);
  });
}
