import { rm } from "node:fs/promises";
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, ignoring, KindredError } from "../../base/errors.ts";
import { emitterOf } from "../../base/events.ts";
import { Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Scope } from "../../kernel/context/context.ts";
import { findImages } from "../../kernel/images/engine-images.ts";
import { pullAnew } from "../../kernel/images/pull.ts";
import { sendArchiveTo } from "../../kernel/images/send-archive.ts";
import { transferFromEngine } from "../../kernel/images/send-images.ts";
import { notANodeImage } from "../../kernel/node/handle.ts";
import { trustCertificates } from "../../kernel/node/trust.ts";
import { isArchivePath } from "../../plan/image-sources.ts";
import { buildCheckout } from "./checkout.ts";
import { inBuildContainer, saveAsImage, storeOf } from "./container.ts";
import { fetchTarball } from "./fetch-tarball.ts";
import { installKubernetes } from "./install-kubernetes.ts";
import { MANIFEST_IMAGES, manifestFiles } from "./objects/files.ts";
import { type Build, planBuild } from "./request.ts";
import { type ServerFiles, tarballFiles } from "./server-files.ts";
import type { BuildOptions, BuiltImage } from "./types.ts";

/** A build changes no cluster, and so needs no lock. */
export async function buildNodeImage(scope: Scope, options: BuildOptions): Promise<BuiltImage> {
  const build = await planBuild(scope, options);
  const { image, arch } = build;
  const emit = emitterOf(options);
  if (!["amd64", "arm64"].includes(arch))
    emit({
      type: "warning",
      message: `kind publishes its images for amd64 and arm64 only, not for ${arch}.`,
    });
  emit({ type: "info", message: `Building node image "${image}" ...` });
  const kubernetesVersion = await new Work({ signal: options.signal, emit }).together((work) =>
    withServerFiles(work, build, (files) => makeImage(work, build, files)),
  );
  return { image, kubernetesVersion };
}

/** Gives `use` the Kubernetes that the user named, if any. A download that turns out damaged leaves the cache. */
async function withServerFiles<Result>(
  work: Work,
  build: Build,
  use: (files?: ServerFiles) => Promise<Result>,
): Promise<Result> {
  const { source } = build;
  if (!source) return use();
  if (source.type === "file") return use(tarballFiles(source.text, source.text, work));
  if (source.type === "source")
    return use(await work.step("Compiling Kubernetes", (work) => buildCheckout(work, build, source.text)));

  const tarball = await work.step("Downloading Kubernetes", (work) => fetchTarball(work, build, source));
  let isDamaged = false;
  try {
    return await use(tarballFiles(tarball.path, tarball.label, work));
  } catch (error) {
    isDamaged = !work.signal.aborted && hasCode(error, "INVALID_SOURCE");
    throw error;
  } finally {
    if (isDamaged || tarball.isTemporary) await rm(tarball.path, { force: true });
  }
}

/** Resolves with the image's version of Kubernetes. */
async function makeImage(work: Work, build: Build, files: ServerFiles | undefined): Promise<string> {
  const { start, preloads, certificates } = build;
  await work.step(`Ensuring the image to start from (${start.replace(/@.*/, "")})`, (work) =>
    pullForBuild(work, build, { image: start, isUsers: !/^(docker\.io\/)?kindest\/base:/.test(start) }),
  );
  const references = preloads.filter((each) => !isArchivePath(each));
  if (references.length > 0)
    await work.step("Ensuring the images to preload", async (work) => {
      for (const image of references) await pullForBuild(work, build, { image, isUsers: true });
    });

  return inBuildContainer(work, build, async (container) => {
    let version = build.startsFinished ? await readVersion(container, start, work) : "";
    if (files)
      version = await work.step("Adding Kubernetes", (work) =>
        addKubernetes(work, build, { container, files }),
      );
    if (preloads.length > 0)
      await work.step("Preloading images", (work) => preload(work, build, { container, sources: preloads }));
    if (certificates.length > 0)
      await work.step("Adding certificates", (work) => trustCertificates(container, certificates, work));
    await work.step("Saving the image", (work) => saveAsImage(work, build, container));
    return version;
  });
}

/** Resolves with its version. */
async function addKubernetes(
  work: Work,
  build: Build,
  { container, files }: { readonly container: Node; readonly files: ServerFiles },
): Promise<string> {
  const { version, images: needed } = await installKubernetes(work, container, {
    ...files,
    arch: build.arch,
  });
  // A finished image keeps its own pod network and storage.
  if (!build.startsFinished) {
    await container.writeFiles(manifestFiles(), work);
    needed.push(...MANIFEST_IMAGES);
  }
  const { images } = await storeOf(container, work);
  const sources = needed.filter((name) => !images.has(name));
  for (const image of sources) {
    work.progress(image);
    await pullForBuild(work, build, { image, isUsers: false });
  }
  await preload(work, build, { container, sources });
  return version;
}

async function readVersion(container: Node, image: string, options: Cancel): Promise<string> {
  const content = await container.readFile("/kind/version", options).catch(ignoring("NOT_FOUND"));
  if (!content) throw notANodeImage({ image }, "/kind/version");
  return String(content).trim();
}

/**
 * Has the engine pull an image, unless it has it for the architecture. An image of the user's is never pulled
 * over, since it may exist nowhere else.
 */
async function pullForBuild(
  { signal, progress }: Work,
  { provider, arch, platform }: Build,
  { image, isUsers }: { readonly image: string; readonly isUsers: boolean },
): Promise<void> {
  const found = await provider.images.inspect(image, { signal });
  if (found?.architecture === arch || found?.architecture === "wasm") return;
  if (!found || !isUsers) return pullAnew(provider, image, { signal, platform, onProgress: progress });
  const message = `image "${image}" is for ${found.architecture}, but the node image is to be for ${arch}`;
  throw new KindredError("WRONG_PLATFORM", message, {
    remedy: `Build or pull it with --platform linux/${arch}.`,
  });
}

/** Copies archives, and images that the engine has, into the container. */
async function preload(
  work: Work,
  { provider: engine, platform }: Build,
  { container, sources }: { readonly container: Node; readonly sources: readonly string[] },
): Promise<void> {
  const references = sources.filter((source) => !isArchivePath(source));
  const images = await findImages(engine, references, work);
  if (images.length > 0)
    await transferFromEngine(work, [await storeOf(container, work)], { engine, images, platform });
  for (const path of sources.filter(isArchivePath))
    await sendArchiveTo(work, [await storeOf(container, work)], path);
}
