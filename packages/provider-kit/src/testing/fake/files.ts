import { posix } from "node:path";
import type { Entry } from "../archive.ts";

export type File = Omit<Entry, "name">;

/** Files by absolute path, from the root of an image or a volume. */
export type Tree = Map<string, File>;

const DIRECTORY: File = { mode: 0o755, uid: 0, gid: 0 };

/** A container's view of its own files and of its volumes. */
export class Files {
  /** The deepest mount point comes first, and the root last. */
  readonly #mounts: [string, Tree][] = [["/", new Map<string, File>()]];

  /** An empty volume is seeded with what it covers, unless it is to stay `empty`. */
  mount(target: string, volume: Tree, { empty = false }: { readonly empty?: boolean }): void {
    if (volume.size === 0 && !empty) {
      for (const [path, file] of this.under(target)) volume.set(posix.join("/", path), file);
    }
    this.set(target, this.get(target) ?? DIRECTORY);
    this.#mounts.push([target, volume]);
    this.#mounts.sort(([a], [b]) => b.length - a.length);
    if (!volume.has("/")) volume.set("/", DIRECTORY);
  }

  get(path: string): File | undefined {
    const [tree, key] = this.#locate(path);
    return tree.get(key);
  }

  /** Creates the directories above the file too. */
  set(path: string, file: File): void {
    const parent = posix.dirname(path);
    if (parent !== path && !this.get(parent)) this.set(parent, DIRECTORY);
    const [tree, key] = this.#locate(path);
    tree.set(key, file);
  }

  /** The file and all below it, by path relative to it. */
  under(top: string): [string, File][] {
    const paths = this.#mounts.flatMap(([target, tree]) =>
      [...tree.keys()].map((key) => posix.resolve(target, `.${key}`)),
    );
    return [...new Set(paths)].sort().flatMap((path) => {
      const file = this.get(path);
      return file && contains(top, path) ? [[posix.relative(top, path), file]] : [];
    });
  }

  #locate(path: string): [Tree, string] {
    const mount = this.#mounts.find(([target]) => contains(target, path));
    if (!mount) throw new Error(`"${path}" is outside the container`);
    return [mount[1], posix.join("/", posix.relative(mount[0], path))];
  }
}

function contains(directory: string, path: string): boolean {
  return posix.relative(directory, path).split("/")[0] !== "..";
}
