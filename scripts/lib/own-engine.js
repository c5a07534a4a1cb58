// Looks for an engine of this machine that can run a cluster, and pulls the images if need be. Prints its provider,
// its client, the node image and busybox's image, a line each. If there is none, it says why and exits with NO_ENGINE.
import { spawnSync } from "node:child_process";
import console from "node:console";
import process from "node:process";
import { hasCode } from "../../packages/core/dist/index.js";
import { chooseProvider, messageOf } from "../../packages/core/dist/internal.js";
import { DEFAULT_NODE_IMAGE } from "../../packages/core/dist/plan/config/defaults.js";

/** Node.js gives this status to no crash of its own. environment.sh knows it too. */
const NO_ENGINE = 69;
const IMAGES = [process.env.E2E_NODE_IMAGE || DEFAULT_NODE_IMAGE, "docker.io/library/busybox:1.37"];
const PULL_LIMIT_MS = 15 * 60_000;

/** @param {string} name @returns {Promise<{ client: string } | { reason: string }>} */
async function tryEngine(name) {
  const signal = globalThis.AbortSignal.timeout(PULL_LIMIT_MS);
  try {
    const provider = await chooseProvider({ name });
    const { via: client } = await provider.ping({});
    if (spawnSync(client, ["--version"]).status !== 0) return { reason: "its client is not on PATH" };
    for (const image of IMAGES) {
      if (await provider.images.inspect(image, {})) continue;
      console.error(`Pulling ${image.split("@")[0]} with ${name} ...`);
      await provider.images.pull(image, { signal });
    }
    return { client };
  } catch (error) {
    if (hasCode(error, "PROVIDER_NOT_FOUND")) {
      console.error(`ERROR: ${error.message}. ${error.remedy}`);
      process.exit(1);
    }
    if (!signal.aborted && !hasCode(error, "ENGINE_UNAVAILABLE", "ENGINE_ERROR", "NOT_FOUND")) throw error;
    return { reason: messageOf(error) };
  }
}

const chosen = process.env.KINDRED_PROVIDER || process.env.KIND_EXPERIMENTAL_PROVIDER;
const reasons = [];
for (const name of chosen ? [chosen] : ["docker", "nerdctl", "podman"]) {
  const found = await tryEngine(name);
  if ("client" in found) {
    console.log([name, found.client, ...IMAGES].join("\n"));
    process.exit(0);
  }
  reasons.push(`  ${name}: ${found.reason.replace(/\s*\n\s*/g, " ")}`);
}
console.error(["No engine of this machine can run a cluster:", ...reasons].join("\n"));
process.exit(NO_ENGINE);
