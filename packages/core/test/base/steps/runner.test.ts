import { describe, expect, test } from "vitest";
import { mapConcurrently } from "../../../src/base/concurrency.ts";
import { runSteps } from "../../../src/base/steps/runner.ts";
import { sleep, withDeadline } from "../../../src/base/wait.ts";

const forever = (signal) => sleep(Infinity, { signal });

function run(steps, options = {}) {
  const events = [];
  return { events, done: runSteps(steps, { emit: (event) => events.push(event), ...options }) };
}

describe("runSteps", () => {
  test("runs independent steps at once, and each only after its needs", async () => {
    const log = [];
    const step = (id, needs) => ({
      id,
      needs,
      async run() {
        log.push(`+${id}`);
        await sleep(1, {});
        log.push(`-${id}`);
      },
    });
    await run([step("c", ["a", "b"]), step("a"), step("b")]).done;
    expect(log).toEqual(["+a", "+b", "-a", "-b", "+c", "-c"]);
  });

  test("a skipped step reports nothing, but still passes on its needs", async () => {
    const { events, done } = run([
      { id: "a", title: "A", run: () => sleep(1, {}) },
      { id: "b", title: "B", needs: ["a"], skip: true },
      { id: "c", title: "C", needs: ["b"] },
    ]);
    await done;
    expect(events.map(({ type, id }) => `${type} ${id}`)).toEqual([
      "step-started a",
      "step-ended a",
      "step-started c",
      "step-ended c",
    ]);
  });

  test("a failure cancels the others, waits for them, and only then rolls back in reverse", async () => {
    const log = [];
    const undo = (id) => async () => log.push(`undo ${id}`);
    const { events, done } = run([
      {
        id: "slow",
        title: "Slow",
        async run({ signal, onRollback }) {
          onRollback(undo("slow"));
          await forever(signal).finally(() => sleep(5, {}).then(() => log.push("slow stopped")));
        },
      },
      {
        id: "bad",
        title: "Bad",
        async run({ onRollback }) {
          onRollback(undo("bad"));
          throw new Error("boom");
        },
      },
      { id: "later", title: "Later", needs: ["slow"] },
    ]);
    await expect(done).rejects.toThrow("boom");
    expect(log).toEqual(["slow stopped", "undo bad", "undo slow"]);
    expect(events.flatMap(({ id, outcome }) => (outcome ? `${id} ${outcome}` : []))).toEqual([
      "bad failed",
      "slow cancelled",
    ]);
  });

  test("a rollback that fails is reported, and the rest still run", async () => {
    let undone = false;
    const { events, done } = run([
      {
        id: "a",
        async run({ onRollback }) {
          onRollback(async () => (undone = true));
          onRollback(() => Promise.reject(new Error("stuck")));
          throw new Error("boom");
        },
      },
    ]);
    await expect(done).rejects.toThrow("boom");
    expect(undone).toBe(true);
    expect(events).toEqual([{ type: "warning", message: "Could not clean up: stuck" }]);
  });

  test("cancelling rejects with the caller's reason", async () => {
    const controller = new AbortController();
    const { done } = run([{ id: "a", run: ({ signal }) => forever(signal) }], { signal: controller.signal });
    controller.abort(new Error("enough"));
    await expect(done).rejects.toThrow("enough");
  });

  test.each([
    [[{ id: "a", needs: ["b"] }], 'Step "a" needs "b"'],
    [
      [
        { id: "a", needs: ["b"] },
        { id: "b", needs: ["a"] },
      ],
      "a -> b -> a",
    ],
  ])("refuses a broken graph", (steps, message) => expect(run(steps).done).rejects.toThrow(message));
});

test("mapConcurrently keeps the order and the limit", async () => {
  let [running, most] = [0, 0];
  const double = async (value) => {
    most = Math.max(most, ++running);
    await sleep(5 - value, {});
    running--;
    return value * 2;
  };
  expect(await mapConcurrently([1, 2, 3, 4], double, { limit: 2 })).toEqual([2, 4, 6, 8]);
  expect(most).toBe(2);
});

test("withDeadline cancels the work and rejects with the given error", async () => {
  let stopped = false;
  const work = (signal) => forever(signal).finally(() => (stopped = true));
  await expect(withDeadline(work, { timeoutMs: 1, expired: () => new Error("late") })).rejects.toThrow(
    "late",
  );
  expect(stopped).toBe(true);
});
