import { expect, test } from "vitest";
import { CALL_LABEL, OWNER_LABEL } from "../../../src/contract/names.ts";
import { writeClaim } from "../../../src/kernel/run/lock/claims.ts";
import { prune, withSavedFiles } from "../../world/prune.ts";
import { DATA } from "../../world/nodes.ts";
import { NODE, world } from "../../world/world.ts";

const killed = (made, call, command) =>
  writeClaim(made.provider, "dev", { call, command, holder: "nobody", stage: "making", beat: 0 });
const volumes = async (made) => (await made.provider.volumes.list({}, {})).map(({ name }) => name);

test("a create clears the volume that a killed one made for a container that never came", async () => {
  const made = await world();
  const name = "kindred-unnamed-stray";
  await made.provider.volumes.create({ name, labels: { [OWNER_LABEL]: "dev", [CALL_LABEL]: "first" } }, {});
  await killed(made, "first", "create cluster");
  await made.create();
  expect(await volumes(made)).not.toContain(name);
});

test("the volume of a pruned node stays, though the call that made it was killed", async () => {
  const made = await world();
  withSavedFiles(made);
  await made.create();
  made.provider.container(NODE).writeFile(DATA, "kept");
  const [{ labels }] = await made.provider.containers.inspect([NODE], {});
  expect(await made.provider.volumes.list({ [CALL_LABEL]: labels[CALL_LABEL] }, {})).toHaveLength(1);
  await made.cluster.stop();
  await prune(made);
  await killed(made, labels[CALL_LABEL], "start cluster");
  await made.cluster.start();
  expect(made.provider.container(NODE).readFile(DATA)).toBe("kept");
});
