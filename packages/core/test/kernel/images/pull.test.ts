import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { KindredError } from "../../../src/base/errors.ts";
import { pullAnew } from "../../../src/kernel/images/pull.ts";

vi.mock("../../../src/base/wait.ts", () => ({
  sleep: (ms) => Promise.resolve(vi.advanceTimersByTime(ms)),
}));
beforeEach(() => void vi.useFakeTimers({ toFake: ["performance"] }));
afterEach(() => void vi.useRealTimers());

/** Pulls from a registry that complains for that long, and tells when the last try was made. */
async function pullThrough(complaint, lastsMs) {
  const start = performance.now();
  let lastTryMs;
  const pull = () =>
    (lastTryMs = performance.now() - start) < lastsMs
      ? Promise.reject(new KindredError("ENGINE_ERROR", complaint))
      : Promise.resolve();
  const error = await pullAnew({ name: "engine", images: { pull } }, "app:1", {}).catch((thrown) => thrown);
  return { code: error?.code, lastTryMs };
}

test.each([
  "received unexpected HTTP status: 503 Service Unavailable",
  "toomanyrequests: retry later",
  "dial tcp 192.0.2.1:443: connect: connection refused",
  "lookup registry.test on 127.0.0.53:53: server misbehaving",
  "unexpected EOF",
])("outlasts 30 seconds of: %s", async (complaint) => {
  expect((await pullThrough(complaint, 30_000)).code).toBeUndefined();
  const { code, lastTryMs } = await pullThrough(complaint, Infinity);
  expect([code, lastTryMs < 40_000]).toEqual(["PULL_FAILED", true]);
});

test.each([
  "invalid reference format: repository name must be lowercase",
  "lookup regsitry.test: no such host",
  "no matching manifest for linux/arm64 in the manifest list entries",
  "POST /images/create failed: unknown:",
  "error parsing HTTP 404 response body: invalid character",
  "x509: certificate signed by unknown authority",
])("gives up at once on: %s", async (complaint) => {
  expect(await pullThrough(complaint, Infinity)).toEqual({ code: "PULL_FAILED", lastTryMs: 0 });
});
