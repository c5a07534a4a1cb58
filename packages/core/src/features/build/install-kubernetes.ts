import { text } from "node:stream/consumers";
import type { StepContext } from "../../base/steps/runner.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Bytes } from "../../contract/provider/index.ts";
import { CTR, type NodeStore } from "../../kernel/images/node-store.ts";
import { transfer } from "../../kernel/images/transfer.ts";
import { CONTAINERD_CONFIG } from "../../kernel/node/containerd.ts";
import { parseKubernetesVersion } from "../../plan/kubeadm/version.ts";
import { checkArchitecture, COMPONENTS, PROGRAMS, type ServerFiles } from "./server-files.ts";
import { invalidSource } from "./source.ts";
import { storeOf } from "./workshop.ts";

const INSTALL = 'rm -f "$0" && cat >"$0" && chmod 755 "$0"';
/** What a component's image is called until kubeadm can be asked for its name. */
const interimName = (component: string): string => `kindred.invalid/${component}:unnamed`;

/** Puts in the programs and the components' images. Resolves with the other images that Kubernetes needs. */
export async function installKubernetes(
  workshop: Node,
  source: ServerFiles & { readonly arch: string },
  context: StepContext,
): Promise<string[]> {
  const version = await copyFiles(workshop, source, context);
  await workshop.writeFiles([{ path: "/kind/version", content: version }], context);
  const argv = ["kubeadm", "config", "images", "list", `--kubernetes-version=${version}`];
  const listed = (await workshop.run({ argv }, context)).trim().split("\n");

  const others: string[] = [];
  for (const name of listed) {
    const component = COMPONENTS.find((each) => name.includes(`/${each}:`));
    if (component)
      await workshop.run(
        { argv: [...CTR, "images", "tag", "--force", interimName(component), name] },
        context,
      );
    else others.push(name);
  }
  await workshop.run({ argv: [...CTR, "images", "rm", ...COMPONENTS.map(interimName)] }, context);
  // Pods get containerd's pause image, and not kubeadm's.
  const config = String(await workshop.readFile(CONTAINERD_CONFIG, context));
  const pause = /^\s*sandbox(?:_image)?\s*=\s*["']([^"']+)/m.exec(config)?.[1];
  return others.map((name) => (name.includes("/pause:") ? (pause ?? name) : name));
}

/** Resolves with the version. */
async function copyFiles(
  workshop: Node,
  { label, files, arch }: ServerFiles & { readonly arch: string },
  context: StepContext,
): Promise<string> {
  const lacking = new Set([...PROGRAMS, ...COMPONENTS.map((name) => `${name}.tar`)]);
  const versions = new Map<string, string>();
  const store = await storeOf(workshop, context);
  for await (const file of files) {
    const { path, content } = file;
    if (lacking.delete(path)) context.progress(path);
    if (PROGRAMS.includes(path)) {
      checkArchitecture(file, label, arch);
      await workshop.run({ argv: ["sh", "-c", INSTALL, `/usr/bin/${path}`], stdin: content }, context);
    } else if (COMPONENTS.some((name) => path === `${name}.tar`)) {
      await importComponent(store, { component: path.replace(/\.tar$/, ""), content }, context);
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

async function importComponent(
  store: NodeStore,
  { component, content }: { readonly component: string; readonly content: Bytes },
  { signal, emit }: StepContext,
): Promise<void> {
  const names = [interimName(component)];
  await transfer({
    stores: [store],
    open: () => content,
    select: (images) => images.slice(0, 1).map((image) => ({ label: component, names, image })),
    signal,
    emit,
  });
}

async function drain(content: Bytes): Promise<void> {
  const chunks = content[Symbol.asyncIterator]();
  while (!(await chunks.next()).done);
}
