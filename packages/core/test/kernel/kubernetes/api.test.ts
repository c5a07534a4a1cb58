import { expect, test } from "vitest";
import { apiOver } from "../../../src/kernel/kubernetes/api.ts";

const resources = [
  { name: "things/status", kind: "Thing", namespaced: true },
  { name: "things", kind: "Thing", namespaced: true },
  { name: "classes", kind: "Class", namespaced: false },
];

test("applies each object at its kind's path, with a namespace only where the kind has one", async () => {
  const stored = {};
  const api = apiOver(async ({ method, path, body }) => {
    if (method === "PATCH") stored[path.split("?")[0]] = JSON.parse(body).metadata;
    return { status: 200, body: JSON.stringify({ resources }) };
  });
  await api.apply([
    { apiVersion: "v1", kind: "Thing", metadata: { name: "a" } },
    { apiVersion: "x.test/v1", kind: "Class", metadata: { name: "b", namespace: "kube-system" } },
  ]);
  expect(stored).toEqual({
    "/api/v1/namespaces/default/things/a": { name: "a" },
    "/apis/x.test/v1/classes/b": { name: "b", namespace: "kube-system" },
  });
});

test.each([
  [404, "NOT_FOUND"],
  [409, "CONFLICT"],
  [500, "API_ERROR"],
])("status %i rejects with %s and the server's reason", async (status, code) => {
  const api = apiOver(async () => ({ status, body: JSON.stringify({ message: "because" }) }));
  await expect(api.request({ path: "/x" })).rejects.toMatchObject({
    code,
    message: expect.stringContaining("because"),
  });
});

const BUSY = { status: 429, body: JSON.stringify({ message: "storage is (re)initializing" }) };

test("a request that comes before the server's cache is filled gets its answer", async () => {
  const replies = [BUSY, BUSY, { status: 200, body: '{"items":[]}' }];
  const api = apiOver(async () => replies.shift());
  expect(await api.request({ path: "/x" })).toEqual({ items: [] });
});

test("a wait for a busy server can be cancelled", async () => {
  const signal = AbortSignal.timeout(10);
  const asking = apiOver(async () => BUSY).request({ path: "/x" }, { signal });
  await expect(asking).rejects.toMatchObject({ name: "TimeoutError" });
});
