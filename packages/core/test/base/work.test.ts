import { expect, test } from "vitest";
import { KindredError } from "../../src/base/errors.ts";
import { sleep } from "../../src/base/wait.ts";
import { Work } from "../../src/base/work.ts";

const BOOM = new Error("boom");
const boom = () => Promise.reject(BOOM);
const forever = (work) => sleep(Infinity, work);

function reporting(signal?) {
  const events = [];
  const outcomes = () => events.flatMap(({ title, outcome }) => (outcome ? `${title} ${outcome}` : []));
  return { work: new Work({ signal, emit: (event) => events.push(event) }), events, outcomes };
}

test("a step reports its start, progress and end, and gives its task's result", async () => {
  const { work, events } = reporting();
  expect(await work.step("Counting", (work) => (work.progress("1 of 2"), 2))).toBe(2);
  expect(events).toMatchObject([
    { type: "step-started", title: "Counting" },
    { type: "step-progress", title: "Counting", status: "1 of 2" },
    { type: "step-ended", title: "Counting", outcome: "done" },
  ]);
});

test("all runs its tasks at once, and gives their results in order", async () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const results = reporting().work.all(
    () => released.then(() => "first"),
    () => (release(), "second"),
  );
  expect(await results).toEqual(["first", "second"]);
});

test("a failure cancels the other tasks, and rejects only once they have ended", async () => {
  const { work, outcomes } = reporting();
  const done = work.all(
    (work) => work.step("Slow", (work) => forever(work).finally(() => sleep(5, {}))),
    (work) => work.step("Bad", boom),
  );
  await expect(done).rejects.toBe(BOOM);
  expect(outcomes()).toEqual(["Bad failed", "Slow cancelled"]);
});

test("together waits for what was started and never awaited, and for what that starts", async () => {
  const ended = [];
  await reporting().work.together((work) => {
    work.start((work) =>
      sleep(1, work).then(() => void work.start(() => sleep(1, work).then(() => ended.push(1)))),
    );
  });
  expect(ended).toEqual([1]);
});

test("a started task that fails ends its starter, and no later step begins", async () => {
  const { work, events } = reporting();
  const done = work.together(async (work) => {
    work.start(boom);
    await forever(work).catch(() => undefined);
    await work.step("Later", () => undefined);
  });
  await expect(done).rejects.toBe(BOOM);
  expect(events).toEqual([]);
});

test("an optional task's failure is passed over, unless it is fatal", async () => {
  const { work, outcomes } = reporting();
  const fatal = new KindredError("NOT_READY", "never");
  const options = { fatalCodes: ["NOT_READY"] };
  expect(await work.optional("a", (work) => work.step("A", boom), options)).toBeUndefined();
  const failing = (work) => work.step("B", () => Promise.reject(fatal));
  await expect(work.optional("b", failing, options)).rejects.toBe(fatal);
  expect(outcomes()).toEqual(["A cancelled", "B failed"]);
});

test("cancelling rejects with the caller's reason, even from an optional task, and spares an undo", async () => {
  const controller = new AbortController();
  const { work } = reporting(controller.signal);
  const done = work.all((work) => work.optional("a", forever));
  controller.abort(BOOM);
  await expect(done).rejects.toBe(BOOM);
  expect(await work.uncancellable().map([1], async (item) => item + 1)).toEqual([2]);
});
