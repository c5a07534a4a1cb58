import { expect, test } from "vitest";
import { addonWith, world } from "../../world/world.ts";

async function startedWith(speedUpStart, options) {
  const { create, cluster, kindred } = await world({ addons: [addonWith({ speedUpStart })] });
  await create(options);
  await cluster.stop();
  await cluster.start();
  return (await kindred.list())[0].state;
}

test("an addon that is off may speed up a start, and its failure does not fail that", async () => {
  const answers = [];
  const state = await startedWith(async ({ api, signal }) => {
    answers.push(await api.request({ path: "/readyz" }, { signal }));
    throw new Error("no");
  });
  expect([state, answers]).toEqual(["running", ["ok"]]);
});

test("a plain cluster starts without the addons' speed-ups", async () => {
  const calls = [];
  const state = await startedWith(async () => void calls.push("called"), { extensions: { plain: true } });
  expect([state, calls]).toEqual(["running", []]);
});
