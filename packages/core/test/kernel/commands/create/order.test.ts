import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { KindredError } from "../../../../src/index.ts";
import { addonWith, failureOf, NODE, WITH_ADDON, world } from "../../../world/world.ts";

const LAST_PHASES = /skip-phases=preflight,certs/;

/** Holds the command that matches `held` until `isReleased`, so a create that waits for it first never ends. */
function hold(made, held, isReleased) {
  made.beforeExec = (text) => held.test(text) && expect.poll(isReleased, { timeout: 20_000 }).toBe(true);
}

describe("by default", () => {
  test("the pod network, storage and CoreDNS do not wait for kubeadm's last phases", async () => {
    const made = await world();
    const has = (name) => [...made.api.objects.keys()].some((path) => path.endsWith(`/${name}`));
    const isInstalled = () => ["kindnetd", "storage", "coredns"].every(has);
    hold(made, LAST_PHASES, isInstalled);
    await made.create();
    expect(made.ran(LAST_PHASES)).toHaveLength(1);
  });

  test("a lone control plane does not wait for the workers to be prepared", async () => {
    const made = await world();
    made.beforeExec = (text, node) =>
      node === "dev-worker" &&
      text.includes("CapEff") &&
      expect.poll(() => made.ran(LAST_PHASES), { timeout: 20_000 }).toHaveLength(1);
    await made.create({ workers: 1 });
    expect(made.nodeObjects()).toEqual([NODE, "dev-worker"]);
  });

  test("a join that fails cancels the work beside it, and no addon's step begins", async () => {
    const ran = [];
    const steps = [{ id: "a", title: "A", needs: ["api"], run: () => ran.push("a") }];
    const made = await world({ addons: [addonWith({ steps })] });
    made.beforeExec = async (text, _, { signal }) => {
      if (text.startsWith("kubeadm join")) throw new KindredError("ENGINE_ERROR", "no join");
      if (text.includes("unpack-images flush") && !signal.aborted) await once(signal, "abort");
    };
    const error = await failureOf(made.create({ ...WITH_ADDON, workers: 1 }));
    expect([error.message, ran, await made.containers()]).toEqual(["no join", [], []]);
  });
});

describe.each([false, true])("an addon's steps, when plain is %s,", (plain) => {
  const options = { workers: 1, extensions: { sample: true, plain } };

  test("come after the milestones and the steps that they need, however they are listed", async () => {
    const seen = [];
    const step = (id, needs) => ({ id, title: id, needs, run: () => seen.push([id, made.nodeObjects()]) });
    const steps = [step("last", ["joined", "served"]), step("joined", ["nodes"]), step("served", ["api"])];
    const made = await world({ addons: [addonWith({ steps })] });
    await made.create(options);
    expect(seen.at(-1)?.[0]).toBe("last");
    expect(Object.fromEntries(seen)).toMatchObject({
      served: expect.arrayContaining([NODE]),
      joined: [NODE, "dev-worker"],
    });
  });

  test.each([
    [["b"], 'Step "sample:a" needs "sample:b", which does not exist'],
    [["a"], "Steps need each other: sample:a -> sample:a"],
  ])("are refused before anything runs if one needs %j", async (needs, message) => {
    const made = await world({ addons: [addonWith({ steps: [{ id: "a", title: "A", needs, run() {} }] })] });
    expect((await failureOf(made.create(options))).message).toBe(message);
    expect([made.commands, await made.containers()]).toEqual([[], []]);
  });
});
