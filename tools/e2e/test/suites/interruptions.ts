import { once } from "node:events";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  configFile,
  engineContents,
  kindred,
  KINDRED_BIN,
  lines,
  NODE_IMAGE,
  RESOLVE_KUBERNETES,
  scratchDirectory,
  testCluster,
} from "../../src/index.ts";

/** Kills, prunes and commands that meet, on one cluster whose Node is not named as its container is. */
export function interruptionTests(provider) {
  const NODE = "mishap-control-plane";
  const mounted = join(scratchDirectory(), "token");
  const config = {
    nodes: [
      {
        role: "control-plane",
        extraMounts: [{ hostPath: mounted, containerPath: "/etc/token" }],
        kubeadmConfigPatches: [
          JSON.stringify({ kind: "InitConfiguration", nodeRegistration: { name: "solo" } }),
        ],
      },
    ],
  };
  const cluster = testCluster({
    name: "mishap",
    provider,
    config,
    env: { XDG_DATA_HOME: scratchDirectory() },
  });
  const create = ["create", "cluster", "--image", NODE_IMAGE, "--config", configFile(config)];
  const state = async () =>
    JSON.parse((await kindred(["get", "clusters", "-o", "json"], { env: cluster.env })).stdout)[0].state;

  /** Starts kindred, and resolves once it has printed the text. */
  async function reaching(args, text) {
    const child = execa(process.execPath, [KINDRED_BIN, ...args, "--name", cluster.name], {
      env: cluster.env,
      reject: false,
    });
    let said = "";
    await new Promise((resolve, reject) => {
      child.stderr.on("data", (chunk) => (said += chunk).includes(text) && resolve());
      child.then(() => reject(new Error(`It ended before "${text}":\n${said}`)));
    });
    return { child };
  }

  async function killAt(args, text) {
    const { child } = await reaching(args, text);
    child.kill("SIGKILL");
    await once(child, "close");
  }

  describe(`with no cluster, on ${provider}`, () => {
    beforeAll(() => writeFileSync(mounted, ""));

    test("a delete wins over a create, which says why it ends", async () => {
      const { child } = await reaching(create, "Starting control-plane");
      await cluster.delete();
      expect(await child).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining("is being deleted by `kindred delete cluster`"),
      });
      expect(await engineContents(provider)).toEqual({ containers: [], volumes: [] });
    });

    test("a delete removes the volumes that a prune left", async () => {
      await killAt(create, "Starting control-plane");
      await cluster.kindred(["stop", "cluster"]);
      await cluster.engine(["container", "prune", "--force"]);
      await cluster.delete();
      expect(await engineContents(provider)).toEqual({ containers: [], volumes: [] });
    });
  });

  describe(`a cluster whose first create was killed, on ${provider}`, () => {
    let repeated;
    beforeAll(async () => {
      writeFileSync(mounted, "");
      await killAt(create, "Preparing node");
      repeated = await cluster.create();
      await cluster.kubectl(["create", "configmap", "precious"]);
    });
    afterAll(() => cluster.delete());

    test("was cleared and made again, and runs pods on its renamed Node", async () => {
      expect(repeated.stderr).toContain("Clearing what an interrupted `kindred create cluster` left");
      expect(await cluster.runPod(RESOLVE_KUBERNETES, { node: "solo" })).toContain("10.96.0.1");
    });

    test("gives an RSA key to its admin", async () => {
      const { stdout } = await cluster.kubectl([
        "config",
        "view",
        "--raw",
        "-o",
        "jsonpath={.users[0].user.client-key-data}",
      ]);
      expect(Buffer.from(stdout, "base64").toString()).toContain("BEGIN RSA PRIVATE KEY");
    });

    test("gives its kubeconfig after a mounted file is deleted", async ({ onTestFinished }) => {
      rmSync(mounted);
      onTestFinished(() => writeFileSync(mounted, ""));
      expect((await cluster.kindred(["get", "kubeconfig"])).stdout).toContain("kind-mishap");
      expect(existsSync(mounted)).toBe(false);
    });

    test("is not listed as running while paused, and is revived by start", async () => {
      await cluster.engine(["pause", NODE]);
      expect(await state()).toBe("stopped");
      await cluster.kindred(["start", "cluster"]);
      expect(await state()).toBe("running");
    });

    test("loses a node whose create was killed", async () => {
      await killAt(["create", "node"], "Joining it");
      await cluster.kindred(["start", "cluster", "--ready"]);
      expect(lines(await cluster.kindred(["get", "nodes"]))).toEqual([NODE]);
      expect(lines(await cluster.kubectl(["get", "nodes", "-o", "name"]))).toEqual(["node/solo"]);
    });

    test("comes back after a restore that was to replace it is killed", async () => {
      await cluster.kindred(["create", "snapshot", "earlier"]);
      await cluster.kubectl(["create", "configmap", "later"]);
      await killAt(
        ["create", "cluster", "--from-snapshot", "earlier", "--replace", "--ready"],
        "Waiting for the API server",
      );
      await cluster.kindred(["start", "cluster"]);
      expect(await cluster.get("configmap", "later")).toMatchObject({ kind: "ConfigMap" });
      expect((await engineContents(provider)).containers).toEqual([NODE]);
    });

    test("starts with its objects after a prune of networks", async () => {
      await cluster.kindred(["stop", "cluster"]);
      await cluster.engine(["network", "prune", "--force"]);
      await cluster.kindred(["start", "cluster", "--ready"]);
      expect(await cluster.get("configmap", "precious")).toMatchObject({ kind: "ConfigMap" });
    });

    // docker is tried first, so only it can be passed over for another.
    if (provider !== "docker") return;
    test("keeps its context while its engine does not answer", async () => {
      const env = {
        ...cluster.env,
        KINDRED_PROVIDER: "",
        DOCKER_HOST: `unix://${scratchDirectory()}/down.sock`,
      };
      expect((await kindred(["get", "clusters"], { env })).stderr).toContain("Could not ask docker");
      expect(
        (await kindred(["delete", "cluster", "--name", cluster.name], { env, reject: false })).exitCode,
      ).toBe(1);
      expect((await cluster.kubectl(["config", "current-context"])).stdout).toBe("kind-mishap");
    });
  });
}
