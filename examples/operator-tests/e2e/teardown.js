import process from "node:process";
import { deleteTestClusters } from "@kindred/testing";
import { options } from "./cluster.js";

export async function teardown() {
  if (process.env.CI) await deleteTestClusters(options);
}
