/**
 * YAML with aliases and merge keys resolved, but scalars still as they were written: what `1.10` or `no`
 * means depends on the field that it is given for.
 */
export type Tree = ScalarTree | ListTree | MapTree;

interface Placed {
  /** Where it starts in its text. Absent if it did not come from a text. */
  readonly offset?: number | undefined;
}

export interface ScalarTree extends Placed {
  readonly type: "scalar";
  readonly text: string;
  /** Only a plain scalar can be anything but a string. The lines of a literal one are as in the source. */
  readonly style: "plain" | "literal" | "quoted";
}

export interface ListTree extends Placed {
  readonly type: "list";
  readonly items: readonly Tree[];
}

export interface MapTree extends Placed {
  readonly type: "map";
  readonly entries: ReadonlyMap<string, Entry>;
}

/** It is placed at its key. */
export interface Entry extends Placed {
  readonly value: Tree;
}

export function child(tree: Tree | undefined, key: string): Tree | undefined {
  return tree?.type === "map" ? tree.entries.get(key)?.value : undefined;
}

export function textOf(tree: Tree | undefined): string | undefined {
  return tree?.type === "scalar" ? tree.text : undefined;
}
