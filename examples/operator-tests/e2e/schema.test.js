import { clusterTest } from "@kindred/testing/vitest";
import { expect } from "vitest";
import { applyTeam, options } from "./cluster.js";

// These store nothing, so one rewind for the file is enough.
const test = clusterTest({ ...options, reset: "file" });

test("a negative quota is refused", () => {
  expect(() => applyTeam("red", -1)).toThrow("greater than or equal to 0");
});

test("a Team must have a quota", () => {
  expect(() => applyTeam("red")).toThrow("spec.pods: Required value");
});
