import { expect, test } from "vitest";
import kwok from "../src/index.ts";

const [BEFORE, START, AFTER] = ["2030-01-01T10:00:04Z", "2030-01-01T10:00:05.7Z", "2030-01-01T10:00:09Z"];

test("a start releases only the leases that kwok held before its node booted", async () => {
  const leases = new Map([
    ["real", { holderIdentity: "dev-worker", renewTime: BEFORE }],
    ["dead", { holderIdentity: "dev-worker_1", renewTime: BEFORE }],
    ["renewed", { holderIdentity: "dev-worker_2", renewTime: AFTER }],
    ["elsewhere", { holderIdentity: "laptop_1", renewTime: BEFORE }],
  ]);
  const request = async ({ method, path }) =>
    method === "DELETE"
      ? leases.delete(path.split("/").at(-1))
      : { metadata: {}, items: [...leases].map(([name, spec]) => ({ metadata: { name }, spec })) };
  await kwok().speedUpStart({
    api: { request },
    cluster: { internalNodes: async () => [{ name: "dev-worker" }] },
    provider: { containers: { inspect: async (names) => names.map((name) => ({ name, startedAt: START })) } },
    signal: new AbortController().signal,
  });
  expect([...leases.keys()]).toEqual(["real", "renewed", "elsewhere"]);
});
