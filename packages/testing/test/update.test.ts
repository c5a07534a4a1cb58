import { createKindred, KindredError } from "@kindred/core";
import { expect, test } from "vitest";
import { recipeOf } from "../src/recipe.ts";
import { updatableCheckpoint } from "../src/update.ts";

const remaking = (...nodes) => [{ restarts: nodes.map((node) => ({ what: "container", node })) }];

/** Whether a cluster that was made from the first options is updated for the second. */
async function isUpdated(before, after, { changes = [], rebuild = false, refusal } = {}) {
  let id = "first";
  const kindred = createKindred({
    provider: { info: async () => ({}), images: { inspect: async () => ({ id }) } },
  });
  const former = await recipeOf(kindred, "run", before);
  if (rebuild) id = "second";
  const cluster = {
    config: async () => former.config,
    checkpoints: async () => Object.values(former.checkpoints).map((name) => ({ name })),
    update: async () => (refusal ? Promise.reject(new KindredError(refusal, "no")) : { changes }),
  };
  return (
    (await updatableCheckpoint(cluster, await recipeOf(kindred, "run", after), {})) ===
    former.checkpoints.empty
  );
}

const GATED = { config: { object: { featureGates: { Gate: true } } } };

test("a cluster is updated if that is quick", async () => {
  expect(await isUpdated({}, GATED)).toBe(true);
  expect(await isUpdated({ workers: 1 }, { workers: 2 }, { changes: remaking("a") })).toBe(true);
  expect(await isUpdated({ workers: 1 }, { workers: 2 }, { changes: remaking("a", "b") })).toBe(false);
  expect(await isUpdated({}, GATED, { changes: remaking("a") })).toBe(false);
  expect(await isUpdated({}, GATED, { refusal: "UPDATE_REFUSED" })).toBe(false);
});

test("it is created again if an update would leave it unlike a new one", async () => {
  expect(await isUpdated({}, GATED, { rebuild: true })).toBe(false);
  expect(await isUpdated({ image: "node:1" }, {})).toBe(false);
  expect(await isUpdated({}, { workers: 1 })).toBe(false);
  expect(await isUpdated({ extensions: { images: ["app:1"] } }, {})).toBe(false);
});
