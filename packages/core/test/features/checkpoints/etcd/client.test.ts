import { expect, test, vi } from "vitest";
import { connectEtcd } from "../../../../src/features/checkpoints/etcd/client.ts";
import { openSession } from "../../../../src/kernel/kubernetes/session.ts";

vi.mock("../../../../src/kernel/kubernetes/session.ts");
vi.mock("../../../../src/base/wait.ts", () => ({ sleep: () => Promise.resolve() }));

const BUSY = { status: 503, body: '{"code":14,"message":"etcdserver: request timed out"}' };
const DELETED = { status: 200, body: '{"header":{"revision":"7"},"deleted":"1"}' };

/** The last reply is repeated. */
async function deleteWith(...replies) {
  const request = async () => (replies.length > 1 ? replies.shift() : replies[0]);
  vi.mocked(openSession).mockReturnValue({ request });
  const node = { name: "dev-control-plane", readDirectory: async () => ({ get: () => Buffer.from("PEM") }) };
  return (await connectEtcd(node, {})).delete("/registry/pods/a/b", {});
}

test("a write goes through once a busy etcd has caught up", async () =>
  expect(await deleteWith(BUSY, BUSY, DELETED)).toBe(7));

test("an etcd that stays busy gives an error with its own words", () =>
  expect(deleteWith(BUSY)).rejects.toThrow("request timed out"));

test("a refusal is not repeated", () =>
  expect(deleteWith({ status: 429, body: "database space exceeded" }, DELETED)).rejects.toThrow("space"));
