import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import {
  BUSYBOX_IMAGE,
  createWhenMissing,
  docker,
  engineContents,
  inLab,
  KINDRED_BIN,
  program,
  scratchDirectory,
  useCluster,
} from "../../src/index.ts";
import { expectDns, inNode, unnamed } from "../../src/cluster-checks.ts";

// These mount a file system and replace the shared network, which only the lab allows.
describe.runIf(inLab)("snapshots", () => {
  const data = scratchDirectory();
  const store = join(data, "kindred/snapshots");
  const cluster = useCluster({ name: "mishaps", env: { XDG_DATA_HOME: data } });
  const archive = "mishaps-control-plane.tar";
  const listed = async () =>
    JSON.parse((await unnamed(cluster, ["get", "snapshots", "-o", "json"])).stdout).map(({ name }) => name);
  // It gives up before the test does, and so says what it was waiting for.
  const restore = (name: string) =>
    cluster.kindred(["create", "cluster", "--from-snapshot", name, "--ready=3m"], { reject: false });

  beforeAll(() => cluster.kindred(["create", "snapshot", "earlier"]));

  describe("while the cluster runs", () => {
    createWhenMissing(cluster);

    test.each(["SIGINT", "SIGKILL"])(
      "one ended by %s leaves the cluster running and nothing listed",
      async (signal) => {
        const args = [KINDRED_BIN, "create", "snapshot", "cut-short", "--name", cluster.name];
        const child = spawn(process.execPath, args, {
          env: { ...process.env, ...cluster.env },
          stdio: "ignore",
        });
        const copying = () => {
          const directory = readdirSync(store).find((entry) => entry.startsWith("."));
          expect(statSync(join(store, directory, archive)).size).toBeGreaterThan(0);
        };
        await vi.waitFor(copying, { timeout: 60_000, interval: 5 });
        child.kill(signal);
        await once(child, "exit");

        expect(await listed()).toEqual(["earlier"]);
        await expectDns(cluster);
        await unnamed(cluster, ["delete", "snapshot", "cut-short"]);
        expect(readdirSync(store)).toEqual(["earlier"]);
      },
    );

    test("a full disk leaves the cluster running and nothing stored", async () => {
      const small = scratchDirectory();
      await program("mount")(["-t", "tmpfs", "-o", "size=1m", "tmpfs", small]);
      onTestFinished(() => program("umount")([small]));
      const result = await cluster.kindred(["create", "snapshot", "big"], {
        env: { XDG_DATA_HOME: small },
        reject: false,
      });
      expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("is full") });
      expect(readdirSync(join(small, "kindred/snapshots"))).toEqual([]);
      expect(await inNode(cluster, "control-plane", "ps -e -o stat=")).not.toContain("T");
      await expectDns(cluster);
    });

    test("one is not restored over a cluster that exists", async () => {
      expect(await restore("earlier")).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining("already exist"),
      });
      await expectDns(cluster);
    });
  });

  describe("once the cluster is deleted", () => {
    beforeEach(() => cluster.delete());

    test("one that is damaged or too new is refused before anything changes", async () => {
      cpSync(join(store, "earlier"), join(store, "damaged"), { recursive: true });
      onTestFinished(() => rmSync(join(store, "damaged"), { recursive: true }));
      const before = await engineContents();
      truncateSync(join(store, "damaged", archive), 1 << 20);
      expect(await restore("damaged")).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining("is damaged"),
      });

      const manifest = join(store, "damaged", "manifest.json");
      writeFileSync(
        manifest,
        JSON.stringify({ ...JSON.parse(readFileSync(manifest, "utf8")), formatVersion: 3 }),
      );
      expect(await restore("damaged")).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining("Upgrade"),
      });
      expect(await engineContents()).toEqual(before);
    });

    test("the earlier one is whole, and is restored even on a network with another subnet", async () => {
      await docker(["network", "rm", "kind"]);
      await docker(["network", "create", "--subnet=172.29.0.0/16", "kind"]);
      await docker(["run", "--detach", "--name=stranger", "--network=kind", BUSYBOX_IMAGE, "sleep", "600"]);
      onTestFinished(async () => {
        await cluster.delete();
        await docker(["rm", "--force", "stranger"]);
        await docker(["network", "rm", "kind"]);
      });
      const { exitCode, stderr } = await restore("earlier");
      expect(exitCode, stderr).toBe(0);
      expect(await inNode(cluster, "control-plane", "cat /kind/old-ipv4")).toMatch(/^172\.29\./);
      await expectDns(cluster);
    });
  });
});
