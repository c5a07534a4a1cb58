/** Tells from a file's bytes whether a Linux node could run it, and what else that takes. */

/** A program that must be in the node before the file can run. */
export interface Prerequisite {
  readonly kind: "loader" | "interpreter";
  /** A path, or a name to look up on `PATH`. */
  readonly program: string;
}

export type Executable =
  | { readonly problem: string; readonly remedy: string }
  | { readonly problem?: undefined; readonly needs: readonly Prerequisite[] };

const ELF_MAGIC = 0x7f454c46;
const MACH_O_MAGICS = [0xcffaedfe, 0xcefaedfe, 0xfeedfacf, 0xfeedface, 0xcafebabe];
const PT_INTERP = 3;
const ELF_SYSTEMS = new Map([
  [2, "NetBSD"],
  [6, "Solaris"],
  [9, "FreeBSD"],
  [12, "OpenBSD"],
]);
const ELF_MACHINES = new Map([
  [3, "386"],
  [21, "ppc64le"],
  [22, "s390x"],
  [40, "arm"],
  [62, "amd64"],
  [183, "arm64"],
  [243, "riscv64"],
  [258, "loong64"],
]);

export function inspectExecutable(file: Buffer, architecture: string): Executable {
  const remedy = `Use a build for linux/${architecture}. With Go: CGO_ENABLED=0 GOOS=linux GOARCH=${architecture} go build`;
  const start = file.toString("latin1", 0, 2);
  const magic = file.length < 4 ? 0 : file.readUInt32BE(0);
  if (start === "#!") return inspectScript(file);
  if (start === "MZ") return { problem: "is a Windows program, but nodes run Linux", remedy };
  if (MACH_O_MAGICS.includes(magic)) return { problem: "is a macOS program, but nodes run Linux", remedy };
  if (magic !== ELF_MAGIC) {
    return {
      problem: 'is neither a Linux program nor a script that begins with "#!"',
      remedy: 'The kubelet uses no shell, so a script needs a first line such as "#!/bin/sh".',
    };
  }
  try {
    const { system, machine, loader } = readElf(file);
    if (system) return { problem: `is a ${system} program, but nodes run Linux`, remedy };
    if (machine !== architecture)
      return { problem: `is built for ${machine}, but nodes are ${architecture}`, remedy };
    return { needs: loader === undefined ? [] : [{ kind: "loader", program: loader }] };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { problem: "is a damaged or incomplete program", remedy: "Build or download it again." };
  }
}

function inspectScript(file: Buffer): Executable {
  const [line = ""] = file.toString("utf8", 2, 256).split("\n");
  if (line.endsWith("\r")) {
    return {
      problem: "has Windows line endings, so its interpreter would not be found",
      remedy: "Save it with LF line endings.",
    };
  }
  const [interpreter = "", ...words] = line.trim().split(/[ \t]+/);
  if (!interpreter.startsWith("/")) {
    return {
      problem: 'names no interpreter by its full path after "#!"',
      remedy: 'Begin it with a line such as "#!/bin/sh".',
    };
  }
  const viaEnv = interpreter.endsWith("/env") ? words.filter((word) => !/^-|=/.test(word)).slice(0, 1) : [];
  return { needs: [interpreter, ...viaEnv].map((program) => ({ kind: "interpreter", program })) };
}

/** Throws a RangeError where the file ends before its headers say that it does. */
function readElf(file: Buffer): { system: string | undefined; machine: string; loader: string | undefined } {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const wide = view.getUint8(4) === 2;
  const little = view.getUint8(5) === 1;
  const half = (at: number): number => view.getUint16(at, little);
  const word = (at: number): number =>
    wide ? Number(view.getBigUint64(at, little)) : view.getUint32(at, little);
  const at = wide
    ? { table: 32, entrySize: 54, entries: 56, offset: 8, size: 32 }
    : { table: 28, entrySize: 42, entries: 44, offset: 4, size: 16 };

  let loader: string | undefined;
  for (let index = 0; index < half(at.entries); index++) {
    const entry = word(at.table) + index * half(at.entrySize);
    const start = word(entry + at.offset);
    const size = word(entry + at.size);
    if (size > 0 && start + size > file.length)
      throw new RangeError("A segment lies beyond the end of the file");
    if (view.getUint32(entry, little) === PT_INTERP)
      loader = file.toString("utf8", start, start + size).split("\0")[0];
  }
  const machine = ELF_MACHINES.get(half(18)) ?? `ELF machine ${half(18)}`;
  return { system: ELF_SYSTEMS.get(view.getUint8(7)), machine, loader };
}
