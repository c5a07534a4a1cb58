import { basename } from "node:path";
import manifest from "../package.json" with { type: "json" };

const VERSION = manifest.version;

/** ctlptl picks node images by exact release number, and this is the newest that it is known to have. */
const KIND_VERSION = "0.31.0";
const GO_NAMES: Readonly<Record<string, string>> = { win32: "windows", x64: "amd64", ia32: "386" };

/** Started as `kind`, the program reports a kind release, because kind's clients decide things by it. */
export function identify(launcher: string): { name: "kind" | "kindred"; version: string } {
  return /^kind(\.js|\.exe)?$/i.test(basename(launcher))
    ? { name: "kind", version: KIND_VERSION }
    : { name: "kindred", version: VERSION };
}

/** Four words, as kind prints, with what runs the program in the place of Go's version. */
export function versionLine(launcher: string): string {
  const { name, version } = identify(launcher);
  const runtime = name === "kind" ? `kindred-${VERSION}` : `node${process.versions.node}`;
  const platform = [process.platform, process.arch].map((word) => GO_NAMES[word] ?? word).join("/");
  return `${name} v${version} ${runtime} ${platform}`;
}
