// The files that addons put on every node, as an update leaves them.
import { isDeepStrictEqual } from "node:util";
import { ignoring } from "../../base/errors.ts";
import type { Work } from "../../base/work.ts";
import type { AddonFile, ClusterRecord, Node, NodeFile } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import type { Members } from "../../kernel/cluster/members.ts";
import { digestOfContent, prepareAddons, withoutContent } from "../../kernel/context/addons.ts";
import type { Context } from "../../kernel/context/context.ts";
import { activeAddons } from "../../plan/addons.ts";
import { type AddonChange, asStored, installedIn } from "./addon-changes.ts";

interface FilesRequest {
  readonly members: Members;
  readonly record: ClusterRecord;
  readonly config: Config;
  readonly engine: EngineInfo;
  readonly changed: readonly AddonChange[];
  readonly readsFiles: boolean;
}

interface PreparedFiles {
  /** The present record, with what has been learnt of its files. */
  readonly from: ClusterRecord;
  /** Also the addons whose settings stay, but whose files do not. */
  readonly changed: readonly AddonChange[];
  /** For the new record. */
  readonly entries: readonly AddonFile[];
  /** Of the addons that change. */
  readonly contents: readonly NodeFile[];
}

export async function prepareAddonFiles(context: Context, request: FilesRequest): Promise<PreparedFiles> {
  const { members, record, config, engine, readsFiles } = request;
  const isChanged = (key: string): boolean => request.changed.some(({ addon }) => addon.key === key);
  const active = activeAddons(context.scope.addons, config);
  const asked = active.filter(
    ({ addon }) => isChanged(addon.key) || (readsFiles && addon.isPrepareRepeatable),
  );
  const prepared = await prepareAddons(context, asked, { config, engine });
  const known = await context.map(record.addonFiles, (file, work) =>
    identify(work, members.controlPlane, file, prepared),
  );
  const from = { ...record, addonFiles: known };

  const entriesOf = (files: readonly AddonFile[], key: string): unknown =>
    new Set(asStored(files.filter(({ addon }) => addon === key).map(withoutContent)));
  const withOtherFiles = asked
    .filter(
      ({ addon: { key } }) =>
        !isChanged(key) && !isDeepStrictEqual(entriesOf(known, key), entriesOf(prepared, key)),
    )
    .map(({ addon }) => ({
      addon,
      present: installedIn(from, addon),
      original: installedIn(from, addon),
      isOn: true,
    }));
  const changed = [...request.changed, ...withOtherFiles];

  const changedKeys = new Set<string | undefined>(changed.map(({ addon }) => addon.key));
  const contents = prepared.filter(({ addon }) => changedKeys.has(addon));
  // A digest that a node's record lacks tells it to write the file, so only those that were there are kept.
  const kept = known.map((file, index) => ({ ...file, sha256: record.addonFiles[index]?.sha256 }));
  // A file whose addon is not known may belong to any that was not asked.
  const stays = ({ addon }: AddonFile): boolean =>
    addon === undefined ? changed.length === 0 || asked.length < active.length : !changedKeys.has(addon);
  return {
    from,
    changed,
    entries: asStored([...kept.filter(stays), ...contents.map(withoutContent)]),
    contents,
  };
}

/** The record of an early release names neither a file's addon nor its digest. */
async function identify(
  work: Work,
  node: Node,
  file: AddonFile,
  prepared: readonly AddonFile[],
): Promise<AddonFile> {
  const addon = prepared.find(({ path }) => path === file.path)?.addon;
  if (file.sha256 !== undefined || addon === undefined) return file;
  const content = await node.readFile(file.path, work).catch(ignoring("NOT_FOUND"));
  return { ...file, addon, sha256: digestOfContent(content ?? "") };
}

/** All of a record's files. Those that are not among `newFiles` are as the node has them. */
export async function contentsOfFiles(
  work: Work,
  node: Node,
  { record, newFiles }: { readonly record: ClusterRecord; readonly newFiles: readonly NodeFile[] },
): Promise<NodeFile[]> {
  const files = await work.map(record.addonFiles, async ({ path, mode }, work) => {
    const content =
      newFiles.find((file) => file.path === path)?.content ??
      (await node.readFile(path, work).catch(ignoring("NOT_FOUND")));
    return content === undefined ? [] : [{ path, mode, content }];
  });
  return files.flat();
}
