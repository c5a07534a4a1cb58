import { createCipheriv, randomBytes } from "node:crypto";
import { pipeline } from "node:stream/promises";
import { pack } from "tar-stream";
import { run } from "./programs.ts";

const MEGABYTE = 1e6;

/** Makes an image on docker of one layer that nothing has seen before. Returns its ID. */
export async function newImage(tag: string, megabytes: number): Promise<string> {
  const { stdout } = await run(["docker", "import", "-", tag], { input: archiveOf("bulk", megabytes) });
  return stdout.trim();
}

/** Puts a new layer of 1 MB on `base`, as a rebuild would, but leaves no build cache. Returns the ID. */
export async function withSmallLayer(base: string, tag: string): Promise<string> {
  const container = (await run(["docker", "create", base, "/never-run"])).stdout.trim();
  await run(["docker", "cp", "-", `${container}:/`], { input: archiveOf("app", 1) });
  const { stdout } = await run(["docker", "commit", container, tag]);
  await run(["docker", "rm", container]);
  return stdout.trim();
}

/** Rejects unless each node's runtime knows the tag as this very image. */
export async function checkLoaded(nodes: readonly string[], tag: string, id: string): Promise<void> {
  for (const node of nodes) {
    const { status } = JSON.parse(await crictl(node, "inspecti", tag)) as { status: { id: string } };
    if (status.id !== id) throw new Error(`${node} has ${tag} as ${status.id}, not ${id}`);
  }
}

export async function removeFromNodes(nodes: readonly string[], ids: readonly string[]): Promise<void> {
  await Promise.all(
    nodes.map(async (node) => {
      const present = await crictl(node, "images", "--quiet");
      for (const id of ids) if (present.includes(id)) await crictl(node, "rmi", id);
      // kind's imports also leave names that crictl does not see, and which would keep the layers on disk.
      const images = ["docker", "exec", node, "ctr", "--namespace=k8s.io", "images"] as const;
      const imports = (await run([...images, "list", "--quiet"])).stdout.match(/^import-\S+/gm);
      if (imports) await run([...images, "remove", "--sync", ...imports]);
    }),
  );
}

async function crictl(node: string, ...args: readonly string[]): Promise<string> {
  return (await run(["docker", "exec", node, "crictl", "--timeout=2m", ...args])).stdout;
}

function archiveOf(name: string, megabytes: number): AsyncIterable<unknown> {
  const archive = pack();
  pipeline(noise(megabytes), archive.entry({ name, size: megabytes * MEGABYTE })).then(
    () => archive.finalize(),
    () => archive.destroy(),
  );
  return archive;
}

/** A cipher's output cannot be compressed, and is quicker to make than random bytes. */
function* noise(megabytes: number): Iterable<Buffer> {
  const cipher = createCipheriv("aes-128-ctr", randomBytes(16), randomBytes(16));
  const zeros = Buffer.alloc(MEGABYTE);
  for (let made = 0; made < megabytes; made++) yield cipher.update(zeros);
}
