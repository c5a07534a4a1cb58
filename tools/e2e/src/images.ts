import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestCluster } from "./cluster.ts";
import { BUSYBOX_IMAGE, scratchDirectory } from "./environment.ts";
import { program, type Program } from "./programs.ts";

/** Builds an image whose top layer holds only /note. */
export async function buildNote(engine: Program, tag: string, note: string): Promise<void> {
  const context = scratchDirectory();
  writeFileSync(join(context, "note"), note);
  writeFileSync(join(context, "Dockerfile"), `FROM ${BUSYBOX_IMAGE}\nCOPY note /note\n`);
  await engine(["build", "--quiet", "--tag", tag, context]);
}

/** Runs the image on a node, which cannot pull it, and resolves with its /note. */
export function readNote(cluster: TestCluster, image: string, node = "worker"): Promise<string> {
  return cluster.runPod("cat /note", { image, node: `${cluster.name}-${node}` });
}

/** Each name in a node's containerd. */
export async function imageNames(cluster: TestCluster, node = "worker"): Promise<string[]> {
  const ctr = ["ctr", "--namespace=k8s.io", "images", "ls", "--quiet"];
  return (await cluster.engine(["exec", `${cluster.name}-${node}`, ...ctr])).stdout.split("\n");
}

export interface Descriptor {
  readonly mediaType: string;
  readonly digest: string;
  readonly size: number;
}

/** A synthetic OCI archive in the making, with one real layer: a tar file that holds /note. */
export interface Layout {
  /** Adds a manifest, its config and its layer. `layer` replaces that layer's content. */
  addImage(architecture: string, layer?: Buffer): Descriptor;
  addIndex(manifests: readonly object[]): Descriptor;
  /** Resolves with the archive's path. */
  pack(name: string, root: Descriptor): Promise<string>;
}

/** With `base`, an uncompressed layer to put below, the images can run. */
export async function ociLayout(note: string, base?: Buffer): Promise<Layout> {
  const tar = program("tar");
  const [work, blobs] = [scratchDirectory(), scratchDirectory()];
  writeFileSync(join(work, "note"), note);
  await tar(["-cf", "layer.tar", "note"], { cwd: work });

  function add(type: string, content: Buffer | object): Descriptor {
    const mediaType = `application/vnd.oci.image.${type}`;
    const bytes = Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content));
    const hex = createHash("sha256").update(bytes).digest("hex");
    writeFileSync(join(blobs, hex), bytes);
    return { mediaType, digest: `sha256:${hex}`, size: bytes.length };
  }
  const document = (type: string, fields: object): Descriptor =>
    add(type, { schemaVersion: 2, mediaType: `application/vnd.oci.image.${type}`, ...fields });

  return {
    addImage(architecture, layer = readFileSync(join(work, "layer.tar"))) {
      const layers = [...(base ? [base] : []), layer].map((content) => add("layer.v1.tar", content));
      const rootfs = { type: "layers", diff_ids: layers.map(({ digest }) => digest) };
      const config = add("config.v1+json", {
        os: "linux",
        architecture,
        rootfs,
        config: { Env: ["PATH=/bin:/usr/bin"] },
      });
      return document("manifest.v1+json", { config, layers });
    },
    addIndex: (manifests) => document("index.v1+json", { manifests }),
    async pack(name, root) {
      const manifests = [{ ...root, annotations: { "io.containerd.image.name": name } }];
      const files = readdirSync(blobs);
      writeFileSync(join(blobs, "index.json"), JSON.stringify({ schemaVersion: 2, manifests }));
      writeFileSync(join(blobs, "oci-layout"), JSON.stringify({ imageLayoutVersion: "1.0.0" }));
      const archive = join(work, "archive.tar");
      const toBlobs = String.raw`--transform=s,^[0-9a-f]\{64\}$,blobs/sha256/&,`;
      await tar(["-cf", archive, toBlobs, ...files, "index.json", "oci-layout"], { cwd: blobs });
      return archive;
    },
  };
}

/** The file system of the busybox image, as one layer. */
export async function busyboxLayer(engine: Program): Promise<Buffer> {
  const path = join(scratchDirectory(), "busybox.tar");
  const { stdout: container } = await engine(["create", BUSYBOX_IMAGE, "true"]);
  await engine(["export", "--output", path, container]).finally(() => engine(["rm", container]));
  return readFileSync(path);
}
