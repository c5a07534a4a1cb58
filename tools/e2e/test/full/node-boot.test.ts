// What a node does by itself at each boot, with kindred nowhere near.
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually, RESOLVE_KUBERNETES, testCluster } from "../../src/index.ts";

const HELD = ["kube-controller-manager", "kube-scheduler"];
const API_SERVER = "/etc/kubernetes/manifests/kube-apiserver.yaml";

const cluster = testCluster({ name: "boots" });
const node = `${cluster.name}-control-plane`;
let creationLog = "";
beforeAll(async () => void ({ stderr: creationLog } = await cluster.create()));
afterAll(() => cluster.delete());

const inNode = async (script) => (await cluster.engine(["exec", node, "sh", "-ec", script])).stdout;
const logOf = (name) => inNode(`crictl logs "$(crictl ps --quiet --name ${name})" 2>&1`);

async function restart() {
  await cluster.engine(["stop", "--time=0", node]);
  const since = new Date().toISOString();
  await cluster.engine(["start", node]);
  await eventually(async () =>
    expect((await cluster.engine(["logs", "--since", since, node])).stdout).toMatch(
      /Reached target .*Multi-User/,
    ),
  );
}

async function expectNoBackOff() {
  for (const name of HELD) {
    const log = await eventually(async () => {
      const log = await logOf(name);
      expect(log).toContain("Serving securely");
      return log;
    });
    expect(log).not.toMatch(/connection refused|cannot list resource/);
  }
}

const expectPipes = (count) =>
  eventually(async () =>
    expect(await inNode("find /run/kindred-serving -type p -name '*.crt' | wc -l")).toBe(`${count}`),
  );

test("at its first boot it runs kubeadm's first phases, and no controller backs off", async () => {
  expect(creationLog).not.toContain("Running kubeadm");
  await expectNoBackOff();
  expect(
    await inNode("systemctl show --property=NRestarts --value kubelet; systemctl --failed --no-legend"),
  ).toBe("0");
});

test("after a bare kill and start, nothing backs off, and the cluster works", async () => {
  await restart();
  await expectNoBackOff();
  expect(await eventually(() => cluster.runPod(RESOLVE_KUBERNETES))).toContain("10.96.0.1");
  const kubeletLog = await inNode('journalctl _PID="$(systemctl show --property=MainPID --value kubelet)"');
  expect(kubeletLog).toContain("Watching apiserver");
  expect(kubeletLog).not.toMatch(/failed to list.*connection refused|services have not yet been read/);
});

test("with no API server, the controllers go on when the gate is killed, or else at its deadline", async () => {
  await inNode(`mv ${API_SERVER} /root/ && sync`);
  await restart();
  await expectPipes(HELD.length);
  await inNode("systemctl kill --signal=KILL kindred-gate");
  await expectPipes(0);

  await restart();
  await expectPipes(HELD.length);
  await expectPipes(0);
  await eventually(async () => expect(await logOf("kube-controller-manager")).toContain("Serving securely"));
});
