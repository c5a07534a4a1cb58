// Runs as the job starts, before its first step, so the pull goes on beside the checkout and the job's own build.
import console from "node:console";
import process from "node:process";
import { startPull } from "./pull.js";

try {
  if (process.platform !== "win32") startPull();
} catch (error) {
  // An input may come from a step that has not run yet. The main step judges them.
  console.log(`The node image is not pulled early. ${error instanceof Error ? error.message : ""}`);
}
