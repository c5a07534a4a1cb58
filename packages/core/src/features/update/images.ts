// Which of a config's `images` an update must load.
import type { Config } from "../../contract/config.ts";
import type { Members } from "../../kernel/cluster/members.ts";
import type { Context } from "../../kernel/context/context.ts";
import { isArchivePath } from "../../plan/image-sources.ts";

/** Those that are new to the list and, with `readsFiles`, those of which the engine has a build that a node lacks. */
export async function findMissingImages(
  context: Context,
  { nodes }: Members,
  { from, to, readsFiles }: { readonly from: Config; readonly to: Config; readonly readsFiles: boolean },
): Promise<string[]> {
  const { provider } = context;
  const [before = [], after = []] = [from.extensions.images, to.extensions.images];
  const missing = after.filter((source) => !before.includes(source));
  for (const path of missing.filter(isArchivePath))
    await (await import("../../kernel/images/send-archive.ts")).requireReadable(path);

  const names = readsFiles ? after.filter((source) => before.includes(source) && !isArchivePath(source)) : [];
  if (names.length === 0) return missing;
  const { findImages } = await import("../../kernel/images/engine-images.ts");
  const { surveyStores } = await import("../../kernel/images/node-store.ts");
  const stores = await surveyStores(nodes, context);
  for (const name of names) {
    // The engine may have dropped an image that the nodes have.
    if (!(await provider.images.inspect(name, context))) continue;
    const isThere = (await findImages(provider, [name], context)).every(({ id, nodeNames }) =>
      stores.every(({ images }) => nodeNames.every((each) => images.get(each)?.ids.has(id))),
    );
    if (!isThere) missing.push(name);
  }
  return missing;
}
