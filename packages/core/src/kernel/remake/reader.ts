// Reads a node's former volume, from a container of its image.
import { posix } from "node:path";
import type { Writable } from "node:stream";
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, KindredError } from "../../base/errors.ts";
import type { Container, Mount } from "../../contract/provider/index.ts";
import type { Note } from "../cluster/notes.ts";
import type { Run } from "../context/context.ts";
import { withHelperContainer } from "../images/helper-container.ts";
import formerVolume from "./scripts/former-volume.sh";

const [FORMER, NEW, ALL_VOLUMES] = ["/mnt/former-var", "/mnt/new-var", "/mnt/volumes"];
const [NO_FILES, OTHER_VERSION] = [44, 45];

/** Runs one action of former-volume.sh. */
type Read = (args: readonly string[], options: Cancel & { readonly stdout?: Writable }) => Promise<string>;

export interface Reader {
  readonly read: Read;
  /** Gives a successor's volume all the files of the former one. */
  fill(run: Run, successor: Container): Promise<void>;
}

/**
 * Files cannot be linked from one mount to another. So where `former` tells the folder in which the engine keeps its
 * volumes, the reader mounts that too. It writes only to the successor's volume.
 */
export async function withReader<T>(
  run: Run,
  { note, former }: { readonly note: Note; readonly former: Container | undefined },
  use: (reader: Reader) => Promise<T>,
): Promise<T> {
  const source = former && volumeOf(former)?.source;
  const folder = source?.split(`/${note.volume ?? ""}/`).at(-2);
  const copy = async (run: Run, successor: Container): Promise<void> => {
    const volume: Mount = { type: "volume", name: volumeOf(successor)?.name, target: NEW };
    await withRead(run, note, [volume], (read) => read(["copy", NEW], run));
  };
  const copying = (): Promise<T> => withRead(run, note, [], (read) => use({ read, fill: copy }));
  if (!source || !folder) return copying();

  const inReader = (path = ""): string => posix.join(ALL_VOLUMES, posix.relative(folder, path));
  let hasStarted = false;
  return withRead(run, note, [{ type: "bind", source: folder, target: ALL_VOLUMES }], (read) => {
    hasStarted = true;
    const fill = async (run: Run, successor: Container): Promise<void> => {
      const target = volumeOf(successor)?.source;
      const linked = await run.optional("link-volume", (run) =>
        target?.startsWith(`${folder}/`)
          ? read(["link", inReader(source), inReader(target)], run)
          : undefined,
      );
      if (linked === undefined) await copy(run, successor);
    };
    return use({ read, fill });
  }).catch((error: unknown) => {
    // An engine may refuse to mount its own folder.
    if (hasStarted || !hasCode(error, "ENGINE_ERROR", "NOT_FOUND")) throw error;
    return copying();
  });
}

function volumeOf({ volumes }: Container): Container["volumes"][number] | undefined {
  return volumes.find(({ target }) => target === "/var");
}

function withRead<T>(
  run: Run,
  note: Note,
  further: readonly Mount[],
  use: (read: Read) => Promise<T>,
): Promise<T> {
  const mounts: Mount[] = [{ type: "volume", name: note.volume, target: FORMER }, ...further];
  return withHelperContainer(run, { image: note.image, mounts }, (helper) =>
    use(async (args, { signal, stdout }) => {
      const argv = ["bash", "-c", formerVolume, "former-volume.sh", FORMER, ...args];
      const result = await helper.exec({ argv, stdout }, { signal });
      if (result.exitCode === 0) return result.stdout;
      throw unusable(note, result.exitCode, result.stderr.trim().split("\n").slice(-3).join("\n"));
    }),
  );
}

function unusable({ name, volume, image }: Note, exitCode: number, reason: string): KindredError {
  const message = `node "${name}" cannot be made again from volume ${String(volume)}: ${reason}`;
  const unchanged = "The volume is unchanged.";
  if (reason.includes("No space left")) {
    const remedy = `${unchanged} Free as much space on the engine's disk as it takes, and try again.`;
    return new KindredError("DISK_FULL", message, { remedy });
  }
  if (exitCode === OTHER_VERSION) {
    const remedy = `${unchanged} Give the name ${image} to an image of that version, and try again.`;
    return new KindredError("CLUSTER_LOST", message, { remedy });
  }
  return new KindredError(exitCode === NO_FILES ? "CLUSTER_LOST" : "COMMAND_FAILED", message, {
    remedy: `${unchanged} To reach its data, mount it in a container.`,
  });
}
