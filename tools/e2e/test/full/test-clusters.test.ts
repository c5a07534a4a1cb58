import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import dockerProvider from "@kindred/provider-docker";
import ingress from "../../../../packages/addon-ingress/src/index.ts";
import { acquireCluster, deleteTestClusters } from "@kindred/testing";
import { expect, onTestFinished, test } from "vitest";
import {
  BUSYBOX_IMAGE,
  CHECKOUT,
  docker,
  engineContents,
  lines,
  NODE_IMAGE,
  program,
  scratchDirectory,
} from "../../src/index.ts";

const vitest = (directory, env) =>
  program(join(CHECKOUT, "node_modules/.bin/vitest"))(["run"], {
    cwd: join(CHECKOUT, directory),
    env: { NODE_IMAGE, CI: "", NO_COLOR: "1", ...env },
    reject: false,
  });
const nodes = async () => lines(await docker(["ps", "--format", "{{.Names}} {{.ID}}"])).sort();

test(
  "each worker gets a cluster, later runs reuse them, and a failed test's logs are kept",
  { timeout: 600_000 },
  async () => {
    const before = await engineContents();
    const first = await vitest("examples/operator-tests");
    expect(first.stdout, first.stderr).toContain("4 passed");
    const made = await nodes();
    expect(made.map((line) => line.split(" ")[0])).toEqual(
      [1, 2].map((slot) => `kindred-test-teams-${slot}-control-plane`),
    );

    const LOGS = scratchDirectory();
    const second = await vitest("tools/e2e/test/fixtures/failing", { LOGS });
    expect(second.stdout, second.stderr).toContain("1 failed | 1 passed");
    expect(readdirSync(LOGS)).toEqual([expect.stringContaining("suite-js-fails-on-purpose")]);
    const kept = join(LOGS, readdirSync(LOGS)[0]);
    expect(second.stderr).toContain(kept);
    expect(existsSync(join(kept, "kindred-test-teams-1-control-plane/kubelet.log"))).toBe(true);

    const SETUPS = join(scratchDirectory(), "setups");
    for (const runs of [1, 2]) {
      const run = await vitest("tools/e2e/test/fixtures/counting", { SETUPS });
      expect(run.stdout, run.stderr).toContain("2 passed");
      expect(readFileSync(SETUPS, "utf8"), "each run of two files sets up once").toBe(
        "set up\n".repeat(runs),
      );
      expect(run.stderr).toContain("reused the cluster, and ran the set-up");
    }
    expect(await nodes()).toEqual(made);

    expect(await deleteTestClusters({ name: "teams", provider: dockerProvider() })).toHaveLength(2);
    expect(await engineContents()).toEqual(before);
  },
);

test("two workers each get an ingress, and a set-up whose pod is never Ready fails and is not kept", async () => {
  const options = {
    name: "doors",
    provider: dockerProvider(),
    addons: [ingress()],
    image: NODE_IMAGE,
    extensions: { ingress: { gatewayApi: false } },
  };
  onTestFinished(() => deleteTestClusters(options));
  const clusters = await Promise.all([acquireCluster(options), acquireCluster(options)]);
  const urls = await Promise.all(clusters.map(async (cluster) => (await cluster.status()).endpoints[0].url));
  expect(new Set(urls).size).toBe(2);
  for (const url of urls) expect((await fetch(url)).status).toBe(404);
  for (const cluster of clusters) await cluster.release();

  const readinessProbe = { exec: { command: ["false"] } };
  const containers = [{ name: "main", image: BUSYBOX_IMAGE, command: ["sleep", "1d"], readinessProbe }];
  const pod = {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "never", namespace: "default" },
    spec: { containers },
  };
  const setup = async (cluster) => (await cluster.api()).apply([pod]);
  await expect(acquireCluster({ ...options, setup, setupTimeoutMs: 5000 })).rejects.toThrow("never");
  expect((await clusters[0].checkpoints()).map(({ name }) => name)).toEqual([
    expect.stringMatching(/^empty-/),
  ]);
});

test("another config updates the cluster, which is then empty and can be reset", async () => {
  const options = { name: "edited", provider: dockerProvider(), image: NODE_IMAGE };
  onTestFinished(() => deleteTestClusters(options));
  const kubectl = async ({ kubeconfigPath }, ...args) =>
    (await program("kubectl")([`--kubeconfig=${kubeconfigPath}`, ...args])).stdout;
  const first = await acquireCluster(options);
  await kubectl(first, "create", "configmap", "left");
  const made = await nodes();
  await first.release();

  const config = { object: { nodes: [{ labels: { tier: "gold" } }] } };
  await using cluster = await acquireCluster({ ...options, config });
  expect(await nodes()).toEqual(made);
  await kubectl(cluster, "create", "configmap", "left");
  await cluster.reset();
  expect(await kubectl(cluster, "get", "configmaps", "--output=name")).toBe("configmap/kube-root-ca.crt");
  expect(await kubectl(cluster, "get", "nodes", "--selector=tier=gold", "--output=name")).not.toBe("");
});
