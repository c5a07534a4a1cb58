import { expect, test } from "vitest";
import { membersOf } from "../../../src/kernel/cluster/members.ts";
import { membersWithout } from "../../../src/kernel/commands/remove-node.ts";

test("refuses removals that the cluster would not survive", () => {
  const balancer = { name: "lb", role: "external-load-balancer", running: true };
  const members = (...running: boolean[]) =>
    membersOf("dev", [
      balancer,
      ...running.map((running, n) => ({ name: `cp${n}`, role: "control-plane", running })),
    ]);
  expect(() => membersWithout("dev", members(true), "cp0")).toThrow("last control plane");
  expect(() => membersWithout("dev", members(true, true), "lb")).toThrow("API balancer");
  expect(() => membersWithout("dev", members(true, true, false), "cp0")).toThrow(
    '"cp2" of cluster "dev" is not running',
  );
  expect(membersWithout("dev", members(false, true, true), "cp0").controlPlanes).toHaveLength(2);
});
