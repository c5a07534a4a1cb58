import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestCluster } from "./cluster.ts";
import { BUSYBOX_IMAGE, scratchDirectory } from "./environment.ts";

// A deleted file is kept as a whiteout, and a replaced directory as an extended attribute.
const STEPS = [
  "mkdir /old && touch /old/file /gone",
  "rm -r /old /gone && mkdir /old && touch /old/new /one && ln /one /two && chown 12:34 /one",
];

/** Prints `new 2 12:34` in a pod of the layered image, if its layers are intact. */
export const INSPECT_LAYERS = "test ! -e /gone; echo $(ls /old) $(stat -c '%h %u:%g' /two)";

/** Builds and loads an image whose upper layers undo parts of the lower ones. */
export async function loadLayeredImage(cluster: TestCluster, label: string): Promise<string> {
  const image = `example.test/${cluster.name}/${label}:1`;
  const context = scratchDirectory();
  const steps = [...STEPS, `touch /${label}`].map((step) => `RUN ${step}`);
  writeFileSync(join(context, "Dockerfile"), [`FROM ${BUSYBOX_IMAGE}`, ...steps].join("\n"));
  await cluster.engine(["build", "--quiet", "--network=none", "--tag", image, context]);
  await cluster.kindred(["load", "docker-image", image]);
  await cluster.engine(["rmi", "--no-prune", image]);
  return image;
}
