import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { remembered } from "../src/index.ts";

test("remembers a success and forgets a failure", async () => {
  let attempts = 0;
  const load = remembered(async () => (++attempts === 1 ? Promise.reject(new Error("Not yet")) : attempts));
  await expect(load({})).rejects.toThrow("Not yet");
  expect([await load({}), await load({})]).toEqual([2, 2]);
});

test("one caller's abort does not fail another", async () => {
  const load = remembered(({ signal }) => delay(20, "loaded", { signal }));
  const controller = new AbortController();
  const outcomes = Promise.allSettled([load({ signal: controller.signal }), load({})]);
  controller.abort("stop");
  expect(await outcomes).toMatchObject([{ reason: "stop" }, { value: "loaded" }]);
});

test("the work is aborted once every caller has given up", async () => {
  let work: AbortSignal | undefined;
  const load = remembered(({ signal }) => delay(60_000, (work = signal), { signal }));
  await expect(load({ signal: AbortSignal.timeout(1) })).rejects.toMatchObject({ name: "TimeoutError" });
  expect(work?.aborted).toBe(true);
});
