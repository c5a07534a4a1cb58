import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BUSYBOX_IMAGE, program, scratchDirectory } from "../../src/index.ts";

/** Builds an image whose file /note has this text. Its layer is large enough for a node to link to. */
export async function buildApp(provider, tag, note) {
  const context = scratchDirectory();
  writeFileSync(join(context, "note"), note);
  writeFileSync(join(context, "ballast"), randomBytes(3 * 2 ** 20));
  writeFileSync(join(context, "Dockerfile"), `FROM ${BUSYBOX_IMAGE}\nCOPY note ballast /`);
  await program(provider)(["build", "--quiet", "--tag", tag, context]);
}

export const DANGLING_LINKS =
  "find /var/lib/containerd/*/blobs /var/lib/containerd/*/snapshots -maxdepth 2 -xtype l";
