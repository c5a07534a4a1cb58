import { resolve } from "node:path";
import { KindredError } from "../../base/errors.ts";
import { parseReference } from "../../base/image-reference.ts";
import { quote, suggest } from "../../base/wording.ts";
import type { PlatformOption, Provider } from "../../contract/provider/index.ts";
import type { Scope } from "../../kernel/context/context.ts";
import { requireReadable } from "../../kernel/images/send-archive.ts";
import { readCertificates } from "../../kernel/node/trust.ts";
import { IMAGE_SOURCE_EXPECTED, isArchivePath, resolveImageSource } from "../../plan/image-sources.ts";
import { ARCHITECTURES } from "./server-files.ts";
import { checkUrl, resolveSource, type Source } from "./source.ts";
import type { BuildOptions } from "./types.ts";

const DEFAULT_IMAGE = "kindest/node:latest";
const DEFAULT_BASE_IMAGE = "docker.io/kindest/base:v20260820-69b56db7";
const ARCHITECTURE_ALIASES = new Map([
  ["x86_64", "amd64"],
  ["x64", "amd64"],
  ["aarch64", "arm64"],
]);

/** The options of a build, checked. */
interface Request {
  /** Absent if the image to start from keeps its Kubernetes. */
  readonly source: Source | undefined;
  readonly image: string;
  /** The image to start from. */
  readonly start: string;
  /** That is a node image, and not a base image. */
  readonly startsFinished: boolean;
  readonly arch: string | undefined;
  readonly preloads: readonly string[];
  readonly certificates: readonly string[];
  readonly mirror: string | undefined;
}

/** A request that an engine can carry out. `platform` is set only if the image is not for the engine's own. */
export interface Build extends Request, PlatformOption, Pick<Scope, "env"> {
  readonly provider: Provider;
  readonly arch: string;
}

/** Refuses all that can be refused before any work begins. */
export async function planBuild(scope: Scope, options: BuildOptions): Promise<Build> {
  const request = await checkRequest(options, scope.env);
  const provider = await scope.provider(options);
  if (!provider.images.commit) {
    throw new KindredError("UNSUPPORTED", `the provider ${provider.name} cannot make images`, {
      remedy: "Update it, or build with another by --provider.",
    });
  }
  const { architecture } = await provider.info({ signal: options.signal });
  const { arch = architecture } = request;
  const platform = arch === architecture ? undefined : `linux/${arch}`;
  return { ...request, env: scope.env, provider, arch, platform };
}

/** These checks need no engine and no network. */
async function checkRequest(options: BuildOptions, env: Scope["env"]): Promise<Request> {
  const { image = DEFAULT_IMAGE, from, baseImage, source, type, mirror, caCertificates = [] } = options;
  if (from !== undefined && baseImage !== undefined)
    throw invalid(
      "both a finished image and a base image are given",
      "A build starts from one, so leave out the other.",
    );
  const start = from ?? baseImage ?? DEFAULT_BASE_IMAGE;
  for (const name of [image, start])
    if (!parseReference(name))
      throw invalid(
        `${quote(name)} is not an image's name`,
        'Give one such as "kindest/node:dev", in lower case.',
      );
  if (parseReference(image)?.digest)
    throw invalid("a new image cannot be named by a digest", "Give it a tag.");

  const preloads = (options.preload ?? []).map((each) => {
    const resolved = resolveImageSource(each);
    if (resolved === undefined)
      throw invalid(`cannot preload ${quote(each)}`, `Give ${IMAGE_SOURCE_EXPECTED}.`);
    return resolved;
  });
  for (const path of preloads.filter(isArchivePath)) await requireReadable(path);
  const keepsKubernetes = from !== undefined && !source && type === undefined;
  return {
    arch: options.arch === undefined ? undefined : checkArch(options.arch),
    mirror: mirror === undefined ? undefined : checkUrl(mirror),
    certificates: await readCertificates(caCertificates.map((path) => resolve(path))),
    source: keepsKubernetes ? undefined : await resolveSource(options, env),
    image,
    start,
    startsFinished: from !== undefined,
    preloads,
  };
}

function checkArch(given: string): string {
  const name = given.toLowerCase().replace(/^linux\//, "");
  const arch = ARCHITECTURE_ALIASES.get(name) ?? name;
  if (ARCHITECTURES.includes(arch)) return arch;
  throw invalid(
    `${quote(given)} is not an architecture; ${suggest(name, ["amd64", "arm64"])}`,
    "Leave it out to build for the engine's.",
  );
}

function invalid(message: string, remedy: string): KindredError {
  return new KindredError("INVALID_ARGUMENT", message, { remedy });
}
