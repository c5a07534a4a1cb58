import { expect, test } from "vitest";
import { failureOf, world } from "../../world/world.ts";

test("ifMissing creates, then starts, and leaves a cluster with another config as it is", async () => {
  const { create, cluster, kindred } = await world();
  const state = async () => (await kindred.list())[0].state;
  await create({ ifMissing: true });
  await cluster.stop();
  expect(await failureOf(create({ ifMissing: true, workers: 1 }))).toMatchObject({ code: "CONFIG_DIFFERS" });
  expect(await state()).toBe("stopped");
  await create({ ifMissing: true });
  expect(await state()).toBe("running");
});
