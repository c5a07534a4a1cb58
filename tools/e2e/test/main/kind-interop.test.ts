import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import {
  docker,
  engineContents,
  kind,
  kindred,
  lines,
  NODE_IMAGE,
  RESOLVE_KUBERNETES,
  testCluster,
} from "../../src/index.ts";

const inspect = async (...args) => JSON.parse((await docker(args)).stdout)[0];
const addressing = async (node) => (await inspect("inspect", node)).NetworkSettings.Networks.kind;

const theirs = testCluster({ name: "theirs" });
const beside = testCluster({ name: "beside", ready: false });
const ours = testCluster({ name: "ours" });
afterAll(() => Promise.all([theirs, beside, ours].map((cluster) => cluster.delete())));

test("kind and kindred share a network, and each other's clusters", { timeout: 600_000 }, async () => {
  // The real kind boots the lab's image, on a network that it makes.
  await docker(["network", "rm", "--force", "kind"]);
  const args = [
    "create",
    "cluster",
    "--name",
    "theirs",
    "--image",
    NODE_IMAGE,
    "--config",
    process.env.LAB_KIND_CONFIG,
  ];
  await kind(args, { env: theirs.env });
  // kind returns before DNS answers.
  const patiently = `until timeout 1 nslookup kubernetes.default.svc.cluster.local; do sleep 0.5; done`;
  expect(await theirs.runPod(patiently)).toMatch(/Address:\s+10\.96\.0\.1$/m);

  // kindred lists kind's cluster and gives the same kubeconfig.
  expect(lines(await kindred(["get", "clusters"]))).toEqual(["theirs"]);
  const server = ({ stdout }) => stdout.match(/server: (.*)/)[1];
  for (const flags of [[], ["--internal"]]) {
    const args = ["get", "kubeconfig", "--name", "theirs", ...flags];
    expect(server(await kindred(args))).toBe(server(await kind(args)));
  }

  // While even a stopped container uses the network, kindred does without fixed addresses and says so.
  await docker(["stop", "--time", "0", "theirs-control-plane"]);
  const { Id } = await inspect("network", "inspect", "kind");
  const { stderr } = await beside.create();
  expect(stderr).toContain("addresses may change");
  expect((await inspect("network", "inspect", "kind")).Id).toBe(Id);
  expect((await addressing("beside-control-plane")).IPAMConfig?.IPv4Address).toBeUndefined();
  await beside.delete();

  // kindred deletes kind's cluster.
  await theirs.delete();
  expect(await engineContents()).toEqual({ containers: [], volumes: [] });
  expect(readFileSync(theirs.kubeconfig, "utf8")).not.toContain("kind-theirs");

  // Once the network is unused, kindred remakes it with the same options and room for fixed addresses.
  const before = await inspect("network", "inspect", "kind");
  await ours.create();
  const after = await inspect("network", "inspect", "kind");
  expect(after.Options).toEqual(before.Options);
  expect(after.IPAM.Config.map(({ Subnet }) => Subnet).sort()).toEqual(
    before.IPAM.Config.map(({ Subnet }) => Subnet).sort(),
  );
  const { IPAMConfig, IPAddress } = await addressing("ours-control-plane");
  expect(IPAMConfig.IPv4Address).toBe(IPAddress);

  // On one node, with no config, a pod runs and resolves kubernetes.default.
  expect(await ours.runPod(RESOLVE_KUBERNETES)).toMatch(/Address:\s+10\.96\.0\.1$/m);

  // containerd restricts OOM scores exactly when the node lacks CAP_SYS_RESOURCE.
  const read = async (path) => (await docker(["exec", "ours-control-plane", "cat", path])).stdout;
  const capabilities = BigInt(`0x${(await read("/proc/1/status")).match(/CapEff:\s*(\w+)/)[1]}`);
  const restricted = (await read("/etc/containerd/config.toml")).includes("restrict_oom_score_adj = true");
  expect(restricted).toBe((capabilities & (1n << 24n)) === 0n);

  // The cluster outlives a prune of its container and its network.
  await ours.kubectl(["create", "configmap", "precious", "--from-literal=text=kept"]);
  await docker(["exec", "ours-control-plane", "sh", "-c", "echo kept | tee /etc/mine /var/mine"]);
  await ours.kindred(["stop", "cluster"]);
  await docker(["system", "prune", "--force"]);
  expect((await engineContents()).containers).toEqual([]);
  await ours.kindred(["start", "cluster"]);
  expect(await ours.get("configmap", "precious")).toMatchObject({ data: { text: "kept" } });
  expect([await read("/etc/mine"), await read("/var/mine")]).toEqual(["kept", "kept"]);

  // kind lists and deletes kindred's cluster.
  expect(lines(await kind(["get", "clusters"]))).toEqual(["ours"]);
  expect(lines(await kind(["get", "nodes", "--name", "ours"]))).toEqual(["ours-control-plane"]);
  await kind(["delete", "cluster", "--name", "ours"], { env: ours.env });
  // The node's note is an empty volume, which kind does not know.
  expect(await engineContents()).toEqual({
    containers: [],
    volumes: [expect.stringMatching(/^kindred-note-/)],
  });
  expect(readFileSync(ours.kubeconfig, "utf8")).not.toContain("kind-ours");
  await ours.delete();
  expect(await engineContents()).toEqual({ containers: [], volumes: [] });
});
