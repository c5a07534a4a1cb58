import { KindredError } from "@kindred/core";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Lease } from "../src/kubernetes/lease.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date", "performance"] }));
afterEach(() => void vi.useRealTimers());

const { signal } = new AbortController();

/** Holds one object, and refuses writes that are based on an older version of it. */
function managers(stored) {
  let version = 1;
  const api = {
    async request({ method = "GET", body }) {
      if (method === "GET" && !stored) throw new KindredError("NOT_FOUND", "no lease");
      if (method === "GET") return stored;
      if (body.metadata.resourceVersion !== stored?.metadata.resourceVersion)
        throw new KindredError("CONFLICT", "stale");
      return (stored = { ...body, metadata: { ...body.metadata, resourceVersion: String(++version) } });
    },
  };
  return [new Lease(api, "a"), new Lease(api, "b")];
}

test("of two managers that claim at once, one wins", async () => {
  const results = await Promise.allSettled(managers().map((lease) => lease.claim(signal)));
  expect(results).toMatchObject([{ value: "a" }, { reason: { code: "CONFLICT" } }]);
});

test("a lease is kept while it is renewed, and passes on once it is not", async () => {
  const [a, b] = managers();
  for (let round = 0; round < 3; round++) {
    await a.claim(signal);
    expect(await b.claim(signal)).toBe("a");
    vi.advanceTimersByTime(10_000);
    expect(await b.claim(signal)).toBe("a");
  }
  vi.advanceTimersByTime(6000);
  expect(await b.claim(signal)).toBe("b");
  expect(await a.claim(signal)).toBe("b");
});

test("only its holder can release a lease, and then it passes on at once", async () => {
  const [a, b] = managers();
  await a.claim(signal);
  await b.release(signal);
  expect(await b.claim(signal)).toBe("a");
  await a.release(signal);
  expect(await b.claim(signal)).toBe("b");
});

test.for(["1999", "2999"])(
  "a holder whose clock says %s keeps the lease for its duration, by our clock",
  async (year) => {
    const [a] = managers({
      metadata: { resourceVersion: "1" },
      spec: { holderIdentity: "c", renewTime: `${year}-01-01T00:00:00.000000Z` },
    });
    expect(await a.claim(signal)).toBe("c");
    // As when a laptop wakes, or its time is set.
    vi.setSystemTime(Date.now() + 3_600_000);
    vi.advanceTimersByTime(14_000);
    expect(await a.claim(signal)).toBe("c");
    vi.advanceTimersByTime(2000);
    expect(await a.claim(signal)).toBe("a");
  },
);
