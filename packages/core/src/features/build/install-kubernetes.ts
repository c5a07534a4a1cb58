import { text } from "node:stream/consumers";
import type { Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Bytes } from "../../contract/provider/index.ts";
import { CTR } from "../../kernel/images/node-store.ts";
import { transfer, type Transfer } from "../../kernel/images/transfer.ts";
import { CONTAINERD_CONFIG } from "../../kernel/node/containerd.ts";
import { parseKubernetesVersion } from "../../plan/kubeadm/version.ts";
import { storeOf } from "./container.ts";
import { checkArchitecture, COMPONENTS, PROGRAMS, type ServerFiles } from "./server-files.ts";
import { invalidSource } from "./source.ts";

const INSTALL = 'rm -f "$0" && cat >"$0" && chmod 755 "$0"';
/** What a component's image is called until kubeadm can be asked for its name. */
const interimName = (component: string): string => `kindred.invalid/${component}:unnamed`;

/** Puts in the programs and the components' images. Resolves with the other images that it needs. */
export async function installKubernetes(
  work: Work,
  container: Node,
  source: ServerFiles & { readonly arch: string },
): Promise<{ version: string; images: string[] }> {
  const version = await copyFiles(work, container, source);
  await container.writeFiles([{ path: "/kind/version", content: version }], work);
  const argv = ["kubeadm", "config", "images", "list", `--kubernetes-version=${version}`];
  const listed = (await container.run({ argv }, work)).trim().split("\n");

  const others: string[] = [];
  for (const name of listed) {
    const component = COMPONENTS.find((each) => name.includes(`/${each}:`));
    if (component)
      await container.run({ argv: [...CTR, "images", "tag", "--force", interimName(component), name] }, work);
    else others.push(name);
  }
  await container.run({ argv: [...CTR, "images", "rm", ...COMPONENTS.map(interimName)] }, work);
  // Pods get containerd's pause image, and not kubeadm's.
  const config = String(await container.readFile(CONTAINERD_CONFIG, work));
  const pause = /^\s*sandbox(?:_image)?\s*=\s*["']([^"']+)/m.exec(config)?.[1];
  return { version, images: others.map((name) => (name.includes("/pause:") ? (pause ?? name) : name)) };
}

/** Resolves with the version. */
async function copyFiles(
  work: Work,
  container: Node,
  { label, files, arch }: ServerFiles & { readonly arch: string },
): Promise<string> {
  const lacking = new Set([...PROGRAMS, ...COMPONENTS.map((name) => `${name}.tar`)]);
  const versions = new Map<string, string>();
  const store = await storeOf(container, work);
  for await (const file of files) {
    const { path, content } = file;
    if (lacking.delete(path)) work.progress(path);
    if (PROGRAMS.includes(path)) {
      checkArchitecture(file, label, arch);
      await container.run({ argv: ["sh", "-c", INSTALL, `/usr/bin/${path}`], stdin: content }, work);
    } else if (COMPONENTS.some((name) => path === `${name}.tar`)) {
      await transfer(work, {
        stores: [store],
        open: () => content,
        select: asComponent(path.replace(/\.tar$/, "")),
      });
    } else if (path === "version" || path === "kube-apiserver.docker_tag") {
      versions.set(path, await text(content));
    } else await drain(content);
  }
  // A tag cannot hold a plus sign.
  const version = versions.get("version") ?? versions.get("kube-apiserver.docker_tag")?.replace("_", "+");
  if (lacking.size === 0 && version !== undefined) return parseKubernetesVersion(version).text;
  throw invalidSource(
    `${label} is not a server tarball: it lacks ${[...lacking].join(", ") || "kubernetes/version"}`,
    `Use kubernetes-server-linux-${arch}.tar.gz, not the tarball for clients or nodes.`,
  );
}

function asComponent(component: string): Transfer["select"] {
  return (images) =>
    images.slice(0, 1).map((image) => ({ label: component, names: [interimName(component)], image }));
}

async function drain(content: Bytes): Promise<void> {
  const chunks = content[Symbol.asyncIterator]();
  while (!(await chunks.next()).done);
}
