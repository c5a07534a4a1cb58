import { afterEach, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { fakeProvider } from "../../../../provider-kit/src/testing/index.ts";
import { KindredError } from "../../../src/base/errors.ts";
import { failureOf, NODE, world } from "../../world/world.ts";

/** The engine that each value of CONTEXT leads to. */
const engines = vi.hoisted(() => new Map());
vi.mock("../../../src/kernel/plugins/providers.ts", async (original) => ({
  ...(await original()),
  chooseProvider: ({ env }) => engines.get(env.CONTEXT)(),
}));
afterEach(() => engines.clear());

const at = (CONTEXT, provider) => ({
  ...provider,
  locate: () => Promise.resolve({ variables: { CONTEXT } }),
});

/** The cluster is on the engine "first", and the user has since switched to "second". */
async function switched() {
  const made = await world();
  const first = made.libraryOver(at("first", made.provider));
  await first.create();
  engines.set("first", () => Promise.resolve(made.provider));
  return { made, first, second: made.libraryOver(at("second", fakeProvider())), before: made.kubeconfig() };
}

test("a delete on another engine fails, names the cluster's own, and keeps its entries", async () => {
  const { made, first, second, before } = await switched();
  expect(await failureOf(second.cluster.delete())).toMatchObject({
    code: "CLUSTER_NOT_FOUND",
    message: expect.stringContaining("fake with CONTEXT=first"),
  });
  expect(made.kubeconfig()).toBe(before);
  expect(await first.cluster.delete()).toEqual([NODE]);
  expect(made.kubeconfig()).not.toContain("kind-dev");
});

test.each(["status", "start", "stop", "kubeconfig", "checkpoints", "ports"])(
  "%s on another engine names the cluster's own",
  async (method) => {
    const { second } = await switched();
    expect(await failureOf(second.cluster[method]())).toMatchObject({
      code: "CLUSTER_NOT_FOUND",
      message: expect.stringMatching(/^unknown cluster "dev" .* made on fake with CONTEXT=first$/),
    });
  },
);

test.each([
  ["is down", true, "ENGINE_UNAVAILABLE"],
  ["has been uninstalled", undefined, undefined],
])("if the cluster's engine %s", async (_, installed, code) => {
  const { made, second } = await switched();
  engines.set("first", () =>
    Promise.reject(Object.assign(new KindredError("ENGINE_UNAVAILABLE", "no"), { installed })),
  );
  expect((await failureOf(second.cluster.delete()))?.code).toBe(code);
  expect(made.kubeconfig().includes("kind-dev")).toBe(code !== undefined);
});

test("the entries go once the cluster has, by whichever way its engine is reached", async () => {
  const { made } = await switched();
  expect(await made.libraryOver(at("alias", made.provider)).cluster.delete()).toEqual([NODE]);
  expect(made.kubeconfig()).not.toContain("kind-dev");
});

test("deleting a cluster of the same name elsewhere keeps the entries of this one", async () => {
  const { made, before } = await switched();
  const other = await world();
  await other.create();
  expect(await made.libraryOver(at("second", other.provider)).cluster.delete()).toEqual([NODE]);
  expect(made.kubeconfig()).toBe(before);
});

test("a password in an engine's address stays out of the kubeconfig", async () => {
  const made = await world();
  await made.libraryOver(at("ssh://me:hunter2@engine.invalid", made.provider)).create();
  expect(parse(made.kubeconfig()).clusters[0].cluster.extensions).toBeUndefined();
});
