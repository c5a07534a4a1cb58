// The node's kubectl builds a kustomization, so the files that it uses must be found and taken there.
import { readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, relative, resolve } from "node:path";
import { hasCode } from "../../base/errors.ts";
import { decodeText } from "../../base/text.ts";
import { MAX_CONFIG_BYTES } from "../../plan/yaml/limits.ts";
import { parseYaml } from "../../plan/yaml/parse.ts";
import { child, type Tree } from "../../plan/yaml/tree.ts";
import { type Budget, invalid } from "../../kernel/manifests/documents.ts";

export const KUSTOMIZATION_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/** The fields whose items must exist, and may be the folders of further kustomizations. */
const RESOURCES = ["resources", "bases", "components"];
/** The same, but an item may also be inline YAML, and a file may name further files. */
const PLUGINS = ["generators", "transformers", "validators"];
const DATA = ["configMapGenerator", "secretGenerator"];
const REMOTE = /^(\w+:\/\/|git@|git::|github\.com[:/])/;
const OVER_GIT = /^(?!https?:)|\.git\b|[^:]\/\/|[?&]ref=|^https:\/\/github\.com\/(?!.*\.(ya?ml|json)$)/;
const RENDER_IT = "Save the output of `kubectl kustomize`, and list that file.";

export interface KustomizeFile {
  /** Where it is read from. */
  readonly path: string;
  /** Where kustomize looks for it in a copy that has no links. */
  readonly place: string;
  /** Its bytes go into a ConfigMap or a Secret as they are. */
  readonly isData: boolean;
}

/** Every file that the kustomization in a folder uses, with those of its bases. */
export async function findKustomization(top: string, budget: Budget): Promise<KustomizeFile[]> {
  const files = new Map<string, KustomizeFile>();

  async function visit(place: string, given: string, above: readonly string[]): Promise<void> {
    const folder = await realpath(given);
    if (above.includes(folder))
      throw invalid(`the kustomization in ${folder} includes itself`, "Correct its `resources`.");
    budget.spend("entries", 1, top);
    // Nothing outside the folder is taken, as kustomize would refuse it.
    const addFile = async (name: string, isData = false): Promise<boolean> => {
      const path = resolve(folder, name);
      if (isAbsolute(name) || relative(folder, path).startsWith("..") || !(await isFile(path))) return false;
      budget.spend("entries", 1, top);
      const key = join(place, name);
      files.set(key, { path, place: key, isData: isData || (files.get(key)?.isData ?? false) });
      return true;
    };
    // Paths have many fields, which change between versions. So any text that names a file counts.
    const addNamed = async (tree: Tree | undefined, isData = false): Promise<void> => {
      for (const text of new Set(textsOf(tree)))
        await addFile(isData ? text.replace(/^[^=]*=/, "") : text, isData);
    };

    let root: Tree | undefined;
    for (const name of KUSTOMIZATION_NAMES)
      if (await addFile(name)) [root] = await readTrees(join(folder, name), budget);
    if (!KUSTOMIZATION_NAMES.some((name) => files.has(join(place, name))))
      throw invalid(`${folder} has no kustomization.yaml`, "Add one, or name the folder's files instead.");
    if (child(root, "helmCharts"))
      throw invalid(`the kustomization in ${folder} needs Helm, which nodes lack`, RENDER_IT);
    for (const [field, { value }] of root?.type === "map" ? root.entries : []) {
      if (![...RESOURCES, ...PLUGINS].includes(field)) {
        await addNamed(value, DATA.includes(field));
        continue;
      }
      for (const name of textsOf(value).filter((text) => !/^(|~|null)$/.test(text))) {
        const path = resolve(folder, name);
        if (name.includes("\n")) {
          for (const tree of treesOf(name, folder)) await addNamed(tree);
        } else if (REMOTE.test(name)) {
          if (OVER_GIT.test(name))
            throw invalid(`the kustomization in ${folder} needs git, which nodes lack`, RENDER_IT);
        } else if ((await stat(path)).isDirectory()) {
          await visit(join(place, name), path, [...above, folder]);
        } else if (!(await addFile(name))) {
          throw invalid(
            `the kustomization in ${folder} names ${name}, which is not a file in or below that folder`,
            "Move it there, or give its folder a kustomization and name the folder.",
          );
        } else if (PLUGINS.includes(field)) {
          for (const tree of await readTrees(path, budget)) await addNamed(tree);
        }
      }
    }
  }

  await visit(await realpath(top), top, []);
  return [...files.values()];
}

async function readTrees(path: string, budget: Budget): Promise<Tree[]> {
  const { size } = await stat(path);
  budget.spend("bytes", size, path);
  if (size > MAX_CONFIG_BYTES)
    throw invalid(`${path} is larger than 1 MiB, which is the limit for a kustomization`, RENDER_IT);
  return treesOf(decodeText(await readFile(path)) ?? "", path);
}

function treesOf(text: string, label: string): Tree[] {
  try {
    return parseYaml(text, "patch").map(({ root }) => root);
  } catch (error) {
    throw hasCode(error, "INVALID_CONFIG") ? invalid(`${label}: ${error.message}`, RENDER_IT) : error;
  }
}

function textsOf(tree: Tree | undefined): string[] {
  if (tree?.type === "map") return [...tree.entries.values()].flatMap(({ value }) => textsOf(value));
  return tree?.type === "list" ? tree.items.flatMap(textsOf) : tree ? [tree.text] : [];
}

async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() ?? false;
}
