import { rm } from "node:fs/promises";
import { hasCode, ignoring, KindredError } from "../../base/errors.ts";
import { emitterOf } from "../../base/events.ts";
import { StepResult } from "../../base/steps/result.ts";
import { runSteps, type Step, type StepContext } from "../../base/steps/runner.ts";
import type { BuildOptions, BuiltImage } from "../../contract/images.ts";
import type { Scope } from "../../kernel/context/context.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { notANodeImage } from "../../kernel/node/image-contract.ts";
import { trustCertificates } from "../../kernel/node/trust.ts";
import { isArchivePath } from "../../plan/image-sources.ts";
import { MANIFEST_IMAGES, manifestFiles } from "../../plan/node-image/manifest-files.ts";
import { buildCheckout } from "./checkout.ts";
import { fetchTarball, type Tarball } from "./fetch-tarball.ts";
import { installKubernetes } from "./install-kubernetes.ts";
import { ensureForTarget, pinImages, preload, type Target } from "./preload.ts";
import { checkRequest, type Request } from "./request.ts";
import { type ServerFiles, tarballFiles } from "./server-files.ts";
import type { Source } from "./source.ts";
import { closeWorkshop, openWorkshop, storeOf } from "./workshop.ts";

const KINDS_ENTRYPOINT = ["/usr/local/bin/entrypoint", "/sbin/init"];
const STOPS_SYSTEMD = "SIGRTMIN+3";

/** One build in progress: its input, and the results of its steps. */
interface Build extends Omit<Request, "arch">, Target, Pick<Scope, "env"> {
  readonly downloaded: StepResult<Tarball>;
  readonly files: StepResult<ServerFiles>;
  readonly workshop: StepResult<NodeHandle>;
  readonly version: StepResult<string>;
}

/** It changes no cluster, and so needs no lock and no frame. */
export async function buildNodeImage(scope: Scope, options: BuildOptions): Promise<BuiltImage> {
  const { signal } = options;
  const emit = emitterOf(options);
  const request = await checkRequest(options, scope.env);
  const provider = await scope.provider(options);
  if (!provider.images.commit) {
    throw new KindredError("UNSUPPORTED", `the provider ${provider.name} cannot make images`, {
      remedy: "Update it, or build with another by --provider.",
    });
  }
  const { architecture } = await provider.info({ signal });
  const { arch = architecture } = request;
  if (!["amd64", "arm64"].includes(arch))
    emit({
      type: "warning",
      message: `kind publishes its images for amd64 and arm64 only, not for ${arch}.`,
    });
  const build: Build = {
    ...request,
    env: scope.env,
    provider,
    arch,
    platform: arch === architecture ? undefined : `linux/${arch}`,
    downloaded: new StepResult(),
    files: new StepResult(),
    workshop: new StepResult(),
    version: new StepResult(),
  };

  emit({ type: "info", message: `Building node image "${build.image}" ...` });
  let isDamaged = false;
  try {
    await runSteps(stepsOf(build), { signal, emit, oneAtATime: true });
  } catch (error) {
    isDamaged = hasCode(error, "INVALID_SOURCE");
    throw error;
  } finally {
    const { downloaded } = build;
    if (downloaded.isSet && (isDamaged || downloaded.value.isTemporary))
      await rm(downloaded.value.path, { force: true });
  }
  return { image: build.image, kubernetesVersion: build.version.value };
}

function stepsOf(build: Build): Step[] {
  const { source, start, preloads, certificates, workshop } = build;
  return [
    ...(source ? [sourceStep(build, source)] : []),
    {
      id: "start-image",
      title: `Ensuring the image to start from (${start.replace(/@.*/, "")})`,
      run: (context) =>
        ensureForTarget(
          build,
          { image: start, isUsers: !/^(docker\.io\/)?kindest\/base:/.test(start) },
          context,
        ),
    },
    {
      id: "preloads",
      title: "Ensuring the images to preload",
      skip: preloads.every(isArchivePath),
      async run(context) {
        for (const image of preloads.filter((each) => !isArchivePath(each)))
          await ensureForTarget(build, { image, isUsers: true }, context);
      },
    },
    {
      id: "workshop",
      title: "Starting a container to build in",
      async run(context) {
        workshop.value = await openWorkshop(build.provider, build, context);
        if (build.startsFinished) await readVersion(build, context);
      },
    },
    {
      id: "kubernetes",
      title: "Adding Kubernetes",
      skip: !source,
      run: (context) => addKubernetes(build, context),
    },
    {
      id: "preload",
      title: "Preloading images",
      skip: preloads.length === 0,
      run: (context) => preload(workshop.value, { ...build, sources: preloads }, context),
    },
    {
      id: "certificates",
      title: "Adding certificates",
      skip: certificates.length === 0,
      run: (context) => trustCertificates(workshop.value, certificates, context),
    },
    { id: "commit", title: "Saving the image", run: (context) => commit(build, context) },
  ];
}

function sourceStep(build: Build, source: Source): Step {
  const { type, text } = source;
  const { downloaded, files } = build;
  return {
    id: "source",
    title:
      type === "file" ? undefined : type === "source" ? "Compiling Kubernetes" : "Downloading Kubernetes",
    async run(context) {
      if (type === "source") files.value = await buildCheckout(text, { ...build, ...context });
      else if (type === "file") files.value = tarballFiles(text, text, context);
      else {
        downloaded.value = await fetchTarball(source, { ...build, ...context });
        files.value = tarballFiles(downloaded.value.path, downloaded.value.label, context);
      }
    },
  };
}

async function addKubernetes(build: Build, context: StepContext): Promise<void> {
  const workshop = build.workshop.value;
  const needed = await installKubernetes(workshop, { ...build.files.value, arch: build.arch }, context);
  // A finished image keeps its own pod network and storage.
  if (!build.startsFinished) {
    await workshop.writeFiles(manifestFiles(), context);
    needed.push(...MANIFEST_IMAGES);
  }
  const { images } = await storeOf(workshop, context);
  const sources = needed.filter((name) => !images.has(name));
  for (const image of sources) {
    context.progress(image);
    await ensureForTarget(build, { image, isUsers: false }, context);
  }
  await preload(workshop, { ...build, sources }, context);
  await readVersion(build, context);
}

async function readVersion({ workshop, version, start }: Build, context: StepContext): Promise<void> {
  const content = await workshop.value.readFile("/kind/version", context).catch(ignoring("NOT_FOUND"));
  if (!content) throw notANodeImage({ image: start }, "/kind/version");
  version.value = String(content).trim();
}

async function commit(
  { provider, workshop, start, startsFinished, image }: Build,
  context: StepContext,
): Promise<void> {
  const { id } = workshop.value.container;
  // The workshop has a command of its own, so the start image's must be stated again.
  const { settings } = (await provider.images.inspect(start, context)) ?? {};
  const { entrypoint: own = [], command: args = [], stopSignal = STOPS_SYSTEMD } = settings ?? {};
  // An empty entrypoint would leave the workshop's in place.
  const [entrypoint, command] =
    own.length > 0 ? [own, args] : [startsFinished && args.length > 0 ? args : KINDS_ENTRYPOINT, []];
  await pinImages(workshop.value, context);
  await closeWorkshop(provider, workshop.value, context);
  // Not cancellable: an engine would finish it all the same, after the caller was told otherwise.
  await provider.images.commit?.(id, { reference: image, entrypoint, command, stopSignal }, {});
  await provider.containers.remove(id, {});
}
