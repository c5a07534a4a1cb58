import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { KindredError } from "../../base/errors.ts";
import { quote, suggest } from "../../base/wording.ts";
import type { Scope } from "../../kernel/context/context.ts";
import { whyUnreadable } from "../../plan/config/source.ts";
import { parseKubernetesVersion } from "../../plan/kubeadm/version.ts";
import type { BuildOptions, SourceType } from "./types.ts";

/** Where Kubernetes comes from. `text` is a URL, an absolute path, a version or a CI marker such as `latest`. */
export interface Source {
  readonly type: SourceType;
  readonly text: string;
}

const TYPES: readonly SourceType[] = ["url", "file", "release", "ci", "source"];
const FULL_VERSION = /^v?\d+\.\d+\.\d+/;
const CHOICES =
  "Give a version such as v1.34.3, ci/latest, a server tarball or its URL, or a Kubernetes checkout.";

/** Refuses what it can without the network. Unlike in kind, a slip never starts a build from source. */
export async function resolveSource({ source = "", type }: BuildOptions, env: Scope["env"]): Promise<Source> {
  if (type !== undefined && !TYPES.includes(type))
    throw new KindredError(
      "INVALID_ARGUMENT",
      `${quote(type)} is not a type of source; ${suggest(type, TYPES)}`,
    );
  const chosen = type ?? (await typeOf(source));
  if (source === "" && chosen !== "source") throw invalidSource(`the type "${chosen}" needs a source`);
  const check = {
    url: checkUrl,
    file: checkFile,
    release: checkRelease,
    ci: checkMarker,
    source: findCheckout,
  };
  return { type: chosen, text: await check[chosen](source, env) };
}

export function invalidSource(message: string, remedy = CHOICES): KindredError {
  return new KindredError("INVALID_SOURCE", message, { remedy });
}

async function typeOf(source: string): Promise<SourceType> {
  if (/^https?:/i.test(source)) return "url";
  const found = await stat(source).catch(() => undefined);
  if (source === "" || found?.isDirectory()) return "source";
  if (found) return "file";
  if (source.startsWith("ci/")) return "ci";
  if (/^v?\d[^/\\]*$/i.test(source) && !/\.t(ar|gz)\b/.test(source)) return "release";
  throw invalidSource(`${quote(source)} is no version and no URL, and there is no such file or directory`);
}

export function checkUrl(url: string): string {
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url;
  // It may hold a password, and so is not shown.
  throw invalidSource("the URL is malformed", "Give one that starts with https:// or http://.");
}

async function checkFile(path: string): Promise<string> {
  const reason = await stat(path).then((found) => found.isDirectory() && "it is a directory", whyUnreadable);
  if (reason) throw invalidSource(`cannot read the tarball ${path}: ${reason}`);
  return resolve(path);
}

function checkRelease(version: string): string {
  const { text } = parseKubernetesVersion(version.toLowerCase());
  if (FULL_VERSION.test(version.trim().toLowerCase())) return text;
  throw new KindredError("INVALID_VERSION", `${quote(version)} is not a full Kubernetes version`, {
    remedy: `Name the patch release too, as in ${text}.`,
  });
}

function checkMarker(source: string): string {
  const marker = source.replace(/^ci\//, "");
  if (FULL_VERSION.test(marker)) return parseKubernetesVersion(marker).text;
  if (/^[\w-]+(\.\d+)?$/.test(marker)) return marker;
  throw invalidSource(`${quote(source)} names no CI build`, "Give one such as ci/latest or ci/latest-1.36.");
}

async function findCheckout(path: string, env: Scope["env"]): Promise<string> {
  const [gopath] = (env.GOPATH ?? "").split(delimiter).filter(Boolean);
  const sources = join(gopath ?? join(env.HOME ?? homedir(), "go"), "src");
  const usual = [".", join(sources, "k8s.io/kubernetes"), join(sources, "github.com/kubernetes/kubernetes")];
  for (const directory of path === "" ? usual : [path]) {
    const module = await readFile(join(directory, "go.mod"), "utf8").catch(() => "");
    if (/^module k8s\.io\/kubernetes\s/m.test(module)) return resolve(directory);
  }
  throw invalidSource(
    path === ""
      ? `there is no Kubernetes checkout in the working directory, nor under ${sources}`
      : `${path} is not a Kubernetes checkout: it has no go.mod of k8s.io/kubernetes`,
  );
}
