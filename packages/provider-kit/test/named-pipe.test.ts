import { Duplex } from "node:stream";
import { expect, test, vi } from "vitest";
import { closePipeAfterExit, endPipeInput } from "../src/api/named-pipe.ts";

vi.mock("node:timers/promises", () => ({ setTimeout: () => new Promise(setImmediate) }));

/** `onMessage` plays the server. A message that it does not take stays unwritten. */
function pipeTo(onMessage) {
  const write = (message, _, done) => onMessage(message) && done();
  return Object.assign(new Duplex({ write, read: () => undefined }), { bytesRead: 0 });
}

test("the end of an input is repeated until the server closes the pipe", async () => {
  const lengths = [];
  const pipe = pipeTo(({ length }) => lengths.push(length) < 3 || pipe.destroy());
  await endPipeInput(pipe);
  expect(lengths).toEqual([0, 0, 0]);
});

test("a pipe that takes no more input is closed only after its command has exited and its output has ended", async () => {
  const pipe = pipeTo(() => false);
  let polls = 0;
  await closePipeAfterExit(pipe, () => {
    polls++;
    if (polls > 20 && polls <= 40) pipe.bytesRead++;
    return Promise.resolve(polls > 20);
  });
  expect([pipe.destroyed, pipe.bytesRead]).toEqual([true, 20]);
});
