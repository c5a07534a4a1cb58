// Prints "PROVIDER CLIENT NODE_IMAGE BUSYBOX_IMAGE" if this machine's engine can run a cluster, pulling
// the images if need be. Otherwise says why not, and exits 1.
/* global AbortSignal */
import { spawnSync } from "node:child_process";
import console from "node:console";
import process from "node:process";
import { DEFAULT_NODE_IMAGE } from "../../packages/core/dist/config/defaults.js";
import { chooseProvider } from "../../packages/core/dist/plugins/index.js";

const IMAGES = [process.env.E2E_NODE_IMAGE || DEFAULT_NODE_IMAGE, "docker.io/library/busybox:1.37"];
const PULL_LIMIT_MS = 15 * 60_000;

try {
  const name = process.env.KINDRED_PROVIDER || process.env.KIND_EXPERIMENTAL_PROVIDER || undefined;
  const provider = await chooseProvider({ name });
  const { via } = await provider.ping({});
  if (spawnSync(via, ["--version"]).status !== 0) throw new Error(`${provider.name} has no client on PATH`);

  for (const image of IMAGES) {
    if (await provider.images.inspect(image, {})) continue;
    console.error(`Pulling ${image.split("@")[0]} with ${provider.name} ...`);
    await provider.images.pull(image, { signal: AbortSignal.timeout(PULL_LIMIT_MS) });
  }
  console.log(name ?? provider.name, via, ...IMAGES);
} catch (error) {
  console.error(`This machine's own engine will not do: ${error.message}`);
  process.exitCode = 1;
}
