// A post step runs after the workflow's last step, too late for actions/upload-artifact. So it uses that action's
// library. A runner installs no packages for an Action, and only a failed job needs these, so they are installed here.
import { cpSync, mkdtempSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { run, variable } from "./runner.js";

/** The artifact gets the directory's name. @param {string} directory */
export function uploadArtifact(directory) {
  const uploader = mkdtempSync(join(variable("RUNNER_TEMP"), "kindred-upload-"));
  cpSync(join(import.meta.dirname, "upload"), uploader, { recursive: true });
  // If the job has no npm, there may be one beside the runner's own Node.js.
  process.env.PATH = [process.env.PATH, dirname(process.execPath)].join(delimiter);
  run(["npm", "ci", "--prefix", uploader, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
  run([process.execPath, join(uploader, "upload.js"), directory]);
}
