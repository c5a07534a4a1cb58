// What differs between the lab and a machine with its own engine, which scripts/lib/environment.sh has found.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename } from "node:fs/promises";
import { join, resolve } from "node:path";
import { execa } from "execa";

const { LAB_NODE_IMAGE, LAB_PREVIOUS_NODE_IMAGE, OWN_NODE_IMAGE, OWN_ENGINE, KINDRED_PROVIDER } = process.env;

export const PROVIDER = KINDRED_PROVIDER ?? "docker";
/** The engine's command-line client. */
export const ENGINE = OWN_ENGINE ?? PROVIDER;
export const NODE_IMAGE = OWN_NODE_IMAGE ?? LAB_NODE_IMAGE ?? "";
/** The lab's stand-ins for the tests' images. Elsewhere the nodes pull the published ones. */
export const LAB_IMAGES = OWN_NODE_IMAGE ? undefined : "/usr/local/share/lab/images/conformance.tar";

/** The directory of e2e.test and ginkgo, of the node image's version of Kubernetes. */
export async function findPrograms(): Promise<string> {
  if (LAB_IMAGES) return "/usr/local/bin";
  const version = await readVersion();
  const directory = resolve("temp/kubernetes-tests", version);
  if (!existsSync(directory)) await downloadPrograms(version, directory);
  return join(directory, "kubernetes/test/bin");
}

/** The flags that give a new cluster the minor version before the node image's. */
export async function previousImageFlags(): Promise<string[]> {
  if (LAB_PREVIOUS_NODE_IMAGE) return ["--image", LAB_PREVIOUS_NODE_IMAGE];
  return ["--kubernetes-version", `1.${Number((await readVersion()).split(".")[1]) - 1}`];
}

async function readVersion(): Promise<string> {
  const cat = ["run", "--rm", "--network", "none", "--entrypoint", "cat"];
  return (await execa(ENGINE, [...cat, NODE_IMAGE, "/kind/version"])).stdout;
}

async function downloadPrograms(version: string, directory: string): Promise<void> {
  const architecture = process.arch === "x64" ? "amd64" : process.arch;
  const url = `https://dl.k8s.io/release/${version}/kubernetes-test-${process.platform}-${architecture}.tar.gz`;
  console.log(`Downloading ${url}`);
  const [archive, checksum] = await Promise.all([download(url), download(`${url}.sha512`)]);
  if (!checksum.toString().startsWith(createHash("sha512").update(archive).digest("hex")))
    throw new Error(`${url} does not match its checksum.`);

  await mkdir(resolve(directory, ".."), { recursive: true });
  const partial = await mkdtemp(`${directory}-`);
  const programs = ["e2e.test", "ginkgo"].map((name) => `kubernetes/test/bin/${name}`);
  await execa("tar", ["-xzf", "-", "-C", partial, ...programs], { input: archive });
  await rename(partial, directory);
}

async function download(url: string): Promise<Buffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return Buffer.from(await response.arrayBuffer());
}
