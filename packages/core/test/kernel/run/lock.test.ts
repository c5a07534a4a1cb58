import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { KindredError } from "../../../src/index.ts";
import { holderLives, thisHolder } from "../../../src/kernel/run/lock/holder.ts";
import { readClaims, writeClaim } from "../../../src/kernel/run/lock/claims.ts";
import { failureOf, intercepted, NODE, world } from "../../world/world.ts";

vi.mock("../../../src/kernel/images/send-images.ts", () => ({
  sendImages: (work, [node]) => node.run({ argv: ["ctr", "import"] }, work),
}));

/** Holds up commands that match, until it is opened or they are cancelled. */
function gate(made, pattern) {
  const opened = new AbortController();
  const state = { waiting: 0, open: () => opened.abort() };
  made.beforeExec = async (text, _, { signal }) => {
    if (!pattern.test(text) || opened.signal.aborted) return;
    state.waiting++;
    await once(AbortSignal.any([opened.signal, signal]), "abort");
  };
  state.reached = (count = 1) => vi.waitUntil(() => state.waiting >= count, { timeout: 30_000 });
  return state;
}

/** Moves the library's clock on, so that a wait of many seconds ends at its next look. */
function skip(ms) {
  const now = performance.now.bind(performance);
  const spy = vi.spyOn(performance, "now").mockImplementation(() => now() + ms);
  onTestFinished(() => spy.mockRestore());
}

const waits = (made) => vi.waitUntil(() => made.said().includes("Waiting for"), { timeout: 30_000 });

test("a second command waits for the first, and says for what", async () => {
  const made = await world();
  await made.create();
  const join = gate(made, /kubeadm join/);
  const adding = made.cluster.addNode();
  await join.reached();
  const stopping = made.cluster.stop({ onEvent: made.onEvent });
  await waits(made);
  expect(made.said()).toContain(`Waiting for \`kindred create node\` (process ${process.pid})`);
  join.open();
  await Promise.all([adding, stopping]);
  expect(await made.kindred.list()).toMatchObject([{ state: "stopped", nodes: [{}, {}] }]);
});

test.runIf(process.platform === "linux")(
  "it gives up on a holder that lives, however silent, and names it",
  async () => {
    const made = await world();
    await made.create();
    const other = spawn("sleep", ["100"]);
    onTestFinished(() => void other.kill());
    const start = readFileSync(`/proc/${other.pid}/stat`, "utf8").split(" ")[21];
    const holder = [thisHolder().split("/")[0], other.pid, start].join("/");
    await writeClaim(made.provider, "dev", {
      call: "c",
      command: "create snapshot",
      holder,
      stage: "making",
      beat: 1,
    });
    const stopping = failureOf(made.cluster.stop({ onEvent: made.onEvent }));
    await waits(made);
    skip(60_000);
    expect(await stopping).toMatchObject({
      code: "CLUSTER_BUSY",
      message: expect.stringContaining(`create snapshot\` (process ${other.pid})`),
    });

    expect(holderLives(`${holder}0`), "a process ID that was used again").toBe(false);
    other.kill("SIGKILL");
    await once(other, "exit");
    await made.cluster.stop();
    expect(await readClaims(made.provider, "dev", {})).toEqual([]);
  },
);

test("a claim from another machine is taken over once it has been silent for long", async () => {
  const made = await world();
  await made.create();
  await writeClaim(made.provider, "dev", {
    call: "c",
    command: "start cluster",
    holder: "elsewhere/1/1",
    stage: "making",
    beat: 1,
  });
  const stopping = made.cluster.stop({ onEvent: made.onEvent });
  await waits(made);
  expect(made.said()).toContain("on another machine");
  skip(15_000);
  await stopping;
  expect(await readClaims(made.provider, "dev", {})).toEqual([]);
});

test("a delete wins, and the loser ends with the reason", async () => {
  const made = await world();
  const init = gate(made, /kubeadm init/);
  const creating = failureOf(made.create());
  await init.reached();
  expect(await made.cluster.delete()).toEqual([NODE]);
  expect(await creating).toMatchObject({
    code: "CLUSTER_DELETED",
    message: expect.stringContaining("kindred delete cluster"),
  });
  expect([await made.containers(), await made.provider.volumes.list({}, {})]).toEqual([[], []]);
});

test("a delete goes ahead on an engine that can make no volume", async () => {
  const made = await world();
  await made.create();
  made.provider.volumes.create = () =>
    Promise.reject(new KindredError("ENGINE_ERROR", "no space left on device"));
  expect(await made.cluster.delete()).toEqual([NODE]);
});

test("loads run side by side", async () => {
  const made = await world();
  await made.create();
  const imports = gate(made, /ctr import/);
  const loads = ["a", "b"].map((image) => made.cluster.loadImages([image]));
  await imports.reached(2);
  imports.open();
  expect(await Promise.all(loads)).toHaveLength(2);
});

describe("no wait goes on for a node that", () => {
  test.each([
    ["stopped", ({ containers }) => containers.stop(NODE, { graceSeconds: 0 })],
    ["was removed", ({ containers }) => containers.remove(NODE, {})],
    ["was paused", (provider) => provider.container(NODE).pause()],
  ])("%s", async (fate, act) => {
    const made = await world();
    await made.create();
    const join = gate(made, /kubeadm join/);
    const adding = failureOf(made.cluster.addNode());
    await join.reached();
    made.api.refuses = () => true;
    await act(made.provider);
    expect(await adding).toMatchObject({
      code: "NOT_RUNNING",
      message: expect.stringContaining(`"${NODE}" ${fate}`),
    });
    expect(await made.containers()).not.toContain("dev-worker");
  });
});

test.for([
  ["a repeat", (made) => made.cluster.addNode({ onEvent: made.onEvent }), [NODE, "dev-worker"]],
  ["a delete", (made) => made.cluster.delete({ onEvent: made.onEvent }), []],
])("%s clears a container that the engine makes only after its caller's death", async ([, next, left]) => {
  const made = await world();
  await made.create();
  let finishCreating;
  const never = new Promise(() => undefined);
  const dying = intercepted(made.provider, (name, [spec], proceed) => {
    if (name === "volumes.create") spec.labels["io.kindred.lock.v1.holder"] = "nobody";
    if (name !== "containers.create") return finishCreating && name !== "volumes.create" ? never : proceed();
    finishCreating = proceed;
    return never;
  });
  void made.libraryOver(dying).cluster.addNode();
  await vi.waitUntil(async () => (await readClaims(made.provider, "dev", {}))[0]?.asked, { timeout: 30_000 });

  const following = next(made);
  await waits(made);
  await finishCreating();
  await following;
  expect(await made.containers()).toEqual(left);
  expect(made.nodeObjects()).toEqual(expect.arrayContaining(left));
});
