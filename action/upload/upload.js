// Uploads a directory as the artifact of its name. Usage: node upload.js DIRECTORY
import console from "node:console";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";
import artifacts from "@actions/artifact";

const directory = process.argv[2];
const files = readdirSync(directory, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map(({ parentPath, name }) => join(parentPath, name));

try {
  await artifacts.uploadArtifact(basename(directory), files, directory);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
