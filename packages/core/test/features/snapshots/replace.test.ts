import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { KindredError } from "../../../src/index.ts";
import { DATA } from "../../world/nodes.ts";
import { failureOf, NODE, world } from "../../world/world.ts";

const refuse = (message) => Promise.reject(new KindredError("ENGINE_ERROR", message));

describe("a restore that replaces a cluster", () => {
  async function changedSinceSnapshot() {
    const made = await world();
    await made.create();
    made.provider.container(NODE).writeFile(DATA, "older");
    await made.cluster.snapshot("saved");
    made.provider.container(NODE).writeFile(DATA, "newer");
    const kubeconfig = made.kubeconfig();
    const expectRunningWith = async (data) => {
      const node = made.provider.container(NODE);
      expect([await made.containers(), node.running, node.readFile(DATA)]).toEqual([[NODE], true, data]);
      expect(made.kubeconfig()).toBe(kubeconfig);
    };
    return { made, expectRunningWith };
  }
  const failToUnpack = (text) => text.includes("--read-full-records") && refuse("unpacking failed");

  test("leaves nothing of it on success", async () => {
    const { made, expectRunningWith } = await changedSinceSnapshot();
    await made.restore({ replace: true });
    await expectRunningWith("older");
  });

  test("brings it back on failure", async () => {
    const { made, expectRunningWith } = await changedSinceSnapshot();
    made.beforeExec = failToUnpack;
    await expect(made.restore({ replace: true })).rejects.toThrow("unpacking failed");
    await expectRunningWith("newer");
  });

  test("brings it back if it is cancelled once the new nodes run", async () => {
    const { made, expectRunningWith } = await changedSinceSnapshot();
    const cancel = new AbortController();
    const onEvent = ({ title }) =>
      title === "Waiting for the API server" && cancel.abort(new Error("cancelled"));
    await expect(made.restore({ replace: true, signal: cancel.signal, onEvent })).rejects.toThrow(
      "cancelled",
    );
    await expectRunningWith("newer");
  });

  test("keeps both with retain, until a start brings the old one back or a delete removes both", async () => {
    const { made, expectRunningWith } = await changedSinceSnapshot();
    made.beforeExec = failToUnpack;
    await failureOf(made.restore({ replace: true, retain: true }));
    expect(await made.containers()).toEqual([NODE, `${NODE}.replaced`]);
    await made.cluster.start();
    await expectRunningWith("newer");
    await failureOf(made.restore({ replace: true, retain: true }));
    await made.cluster.delete();
    expect([await made.containers(), await made.provider.volumes.list({}, {})]).toEqual([[], []]);
  });
});

test("a damaged snapshot replaces nothing", async () => {
  const { create, cluster, restore, provider } = await world();
  await create();
  const { id } = provider.container(NODE);
  const { path } = await cluster.snapshot("saved");
  for (const file of readdirSync(path)) if (file.startsWith(NODE)) writeFileSync(join(path, file), "cut");
  await expect(restore({ replace: true })).rejects.toMatchObject({ code: "SNAPSHOT_DAMAGED" });
  expect(provider.container(NODE).id).toBe(id);
});
