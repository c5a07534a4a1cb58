import { KindredError } from "@kindred/core";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { INVALID_OBJECT, WorkQueue } from "../src/control/queue.ts";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

function start(work, signal = new AbortController().signal) {
  const runs = [];
  const reconcile = async (key) => {
    runs.push(`${key}@${Date.now()}`);
    await work(runs.length);
  };
  return { runs, queue: new WorkQueue({ workers: 2, signal, reconcile, report() {} }) };
}
const slowly = () => new Promise((resolve) => setTimeout(resolve, 10));

test("a key that is added while it runs runs once more afterwards, and workers are bounded", async () => {
  const { runs, queue } = start(slowly);
  for (const key of ["a", "a", "a", "b", "c"]) queue.add(key);
  await vi.runAllTimersAsync();
  expect(runs).toEqual(["a@0", "b@0", "a@10", "c@10"]);
});

test("failures back off, and a success resets the delay", async () => {
  const { runs, queue } = start((run) =>
    [1, 2, 4].includes(run) ? Promise.reject(new Error("no")) : undefined,
  );
  queue.add("a");
  await vi.runAllTimersAsync();
  queue.add("a");
  await vi.runAllTimersAsync();
  expect(runs).toEqual(["a@0", "a@250", "a@750", "a@750", "a@1000"]);
});

test("an invalid object is not retried", async () => {
  const { runs, queue } = start(() => Promise.reject(new KindredError(INVALID_OBJECT, "no")));
  queue.add("a");
  await vi.runAllTimersAsync();
  expect(runs).toEqual(["a@0"]);
});

test("nothing starts after the signal aborts", async () => {
  const stopping = new AbortController();
  const { runs, queue } = start(slowly, stopping.signal);
  for (const key of ["a", "b", "c"]) queue.add(key);
  await vi.advanceTimersByTimeAsync(5);
  stopping.abort();
  await vi.runAllTimersAsync();
  expect(runs).toEqual(["a@0", "b@0"]);
});
