import { expect, test } from "vitest";
import { mapConcurrently } from "../../src/base/concurrency.ts";
import { sleep, withDeadline } from "../../src/base/wait.ts";

const forever = (signal) => sleep(Infinity, { signal });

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
