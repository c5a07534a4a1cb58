import { clusterTest } from "@kindred/testing/vitest";
import { beforeEach, expect } from "vitest";
import { startOperator } from "../src/operator.js";
import { applyTeam, kubectl, options } from "./cluster.js";

const test = clusterTest(options);
beforeEach(startOperator);

const quota = () => kubectl(["get", "quota", "team", "-n", "team-red", "-o", "jsonpath={.spec.hard.pods}"]);

test("a Team gets a namespace with its quota", async () => {
  applyTeam("red", 3);
  await expect.poll(quota).toBe("3");
});

// It uses the same names. Nothing of the first test is left, and no namespace is still terminating.
test("the quota follows the Team", async ({ cluster }) => {
  const api = await cluster.api();
  await expect(api.request({ path: "/api/v1/namespaces/team-red" })).rejects.toThrow("not found");
  applyTeam("red", 1);
  await expect.poll(quota).toBe("1");
  applyTeam("red", 5);
  await expect.poll(quota).toBe("5");
});
