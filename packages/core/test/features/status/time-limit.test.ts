import { expect, test, vi } from "vitest";
import { askInTime } from "../../../src/features/status/time-limit.ts";
import { Context } from "../../../src/kernel/context/context.ts";

// Each wait ends at once and moves the clock, unless it is for longer than the node takes.
const clock = vi.hoisted(() => ({ now: 0, answerAt: 0, answer: undefined }));
vi.mock("../../../src/base/wait.ts", async (original) => ({
  ...(await original()),
  async sleep(ms, { signal }) {
    clock.now += ms;
    if (clock.now < clock.answerAt) return;
    clock.answer("up");
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
  },
}));

test.for([
  [20, { failure: expect.objectContaining({ message: "no answer within 8.2s" }) }],
  [2000, { answer: "up" }],
])(
  "a node that takes 15 s, on an engine that takes %i ms to list",
  async ([listingMs, outcome], { onTestFinished }) => {
    const now = vi.spyOn(performance, "now").mockImplementation(() => clock.now);
    onTestFinished(() => now.mockRestore());
    Object.assign(clock, { now: 0, answerAt: 15_000 });
    const provider = { containers: { list: async () => (clock.now += listingMs) } };
    const question = ({ signal }) =>
      new Promise((resolve) => signal.addEventListener("abort", (clock.answer = resolve)));
    expect(await askInTime(new Context({ provider }), question)).toEqual(outcome);
  },
);
