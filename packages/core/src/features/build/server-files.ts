import { createReadStream } from "node:fs";
import { posix } from "node:path";
import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import { MIB } from "../../base/sizes.ts";
import { archiveFiles, type RegularFile } from "../../kernel/images/archive-files.ts";
import { whyUnreadable } from "../../plan/config/source.ts";
import { invalidSource } from "./source.ts";

export const PROGRAMS = ["kubeadm", "kubelet", "kubectl"];
export const COMPONENTS = ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy"];

/** Kubernetes, as the files of a server tarball. Each must be read to its end before the next. */
export interface ServerFiles {
  /** Its name in messages. */
  readonly label: string;
  /** Named without their folders. `version` is among them, or before 1.31 `kube-apiserver.docker_tag`. */
  readonly files: AsyncIterable<Pick<RegularFile, "path" | "head" | "content">>;
}

const ELF_MACHINES: Readonly<Record<number, string>> = {
  3: "386",
  21: "ppc64le",
  22: "s390x",
  40: "arm",
  62: "amd64",
  183: "arm64",
  243: "riscv64",
};
export const ARCHITECTURES: readonly string[] = Object.values(ELF_MACHINES);

/** The tarball is read once, and nothing is unpacked on the host. */
export function tarballFiles(path: string, label: string, { signal }: Cancel): ServerFiles {
  const invalid = (reason: string): KindredError =>
    invalidSource(`the tarball ${label} ${reason}`, "Download kubernetes-server-linux-ARCH.tar.gz again.");
  async function* bytes(): AsyncGenerator<Uint8Array> {
    try {
      yield* createReadStream(path, { highWaterMark: MIB / 4, signal });
    } catch (error) {
      signal?.throwIfAborted();
      throw invalid(`cannot be read: ${whyUnreadable(error)}`);
    }
  }
  async function* files(): AsyncGenerator<RegularFile> {
    for await (const file of archiveFiles(bytes(), invalid)) {
      if ("target" in file) continue;
      const isWanted = /^kubernetes\/(version|server\/bin\/[^/]+)$/.test(file.path);
      yield isWanted ? { ...file, path: posix.basename(file.path) } : { ...file, path: `/${file.path}` };
    }
  }
  return { label, files: files() };
}

export function checkArchitecture(
  { path, head }: Pick<RegularFile, "path" | "head">,
  label: string,
  arch: string,
): void {
  if (head.length < 20 || head.toString("latin1", 0, 4) !== "\x7fELF")
    throw invalidSource(`${path} of ${label} is not a program for Linux`);
  const machine = head[5] === 2 ? head.readUInt16BE(18) : head.readUInt16LE(18);
  const actual = ELF_MACHINES[machine] ?? "an unknown architecture";
  if (actual === arch) return;
  throw new KindredError("WRONG_PLATFORM", `${label} is for ${actual}, but the image is to be for ${arch}`, {
    remedy: `Use kubernetes-server-linux-${arch}.tar.gz${machine in ELF_MACHINES ? `, or pass --arch ${actual}` : ""}.`,
  });
}
