import { KindredError } from "../../base/errors.ts";
import { quote } from "../../base/wording.ts";

const OLDEST_MINOR = 25;
const VERSION = /^v?(\d{1,4})\.(\d{1,4})(\.\d{1,4})?([-+][\w.+-]+)?$/;

export interface KubernetesVersion {
  /** In full, with a leading `v`: `v1.34.3`. */
  readonly text: string;
  readonly major: number;
  readonly minor: number;
}

/** Throws `INVALID_VERSION`, or `UNSUPPORTED_VERSION` for one that is too old. */
export function parseKubernetesVersion(text: string): KubernetesVersion {
  const [, major, minor, patch = ".0", suffix = ""] = VERSION.exec(text.trim()) ?? [];
  if (major === undefined || minor === undefined) {
    throw new KindredError("INVALID_VERSION", `${quote(text.trim())} is not a Kubernetes version`, {
      remedy: "A version looks like v1.34.3.",
    });
  }
  const version = { text: `v${major}.${minor}${patch}${suffix}`, major: Number(major), minor: Number(minor) };
  if (!isAtLeast(version, OLDEST_MINOR)) {
    throw new KindredError("UNSUPPORTED_VERSION", `Kubernetes ${version.text} is too old for kindred`, {
      remedy: `Use a node image with Kubernetes 1.${OLDEST_MINOR} or later.`,
    });
  }
  return version;
}

/** Whether it is 1.`minor` or later. A pre-release counts as its release. */
export function isAtLeast(version: KubernetesVersion, minor: number): boolean {
  return version.major > 1 || (version.major === 1 && version.minor >= minor);
}

/** The tag of an image reference, if that looks like a version. */
export function versionTag(image: string): string | undefined {
  const tag = /:([^:/]+)$/.exec(image.replace(/@.*/, ""))?.[1];
  return tag !== undefined && VERSION.test(tag) ? tag : undefined;
}
