// Turns addons on and off in a running cluster, and gives them other settings.
import type { Addon } from "../../contract/addon.ts";
import type { ClusterRecord, ObjectReference } from "../../contract/cluster.ts";
import { orderAddonSteps } from "../../kernel/commands/create/addon-steps.ts";
import { objectsOfAddon } from "../../kernel/context/addon-objects.ts";
import { contextForAddon } from "../../kernel/context/addons.ts";
import type { Context, LiveCluster, Run } from "../../kernel/context/context.ts";
import { dataInObjects, deleteObjects } from "../../kernel/kubernetes/removal.ts";
import { ObjectReader } from "../../kernel/kubernetes/stored.ts";
import { type AddonChange, type Installed, installedIn } from "./addon-changes.ts";
import { refuseLosses } from "./losses.ts";

export interface AddonWork extends AddonChange {
  /** What its `objects` gave while it was as it is now. */
  readonly declared: readonly ObjectReference[];
  readonly losses: readonly string[];
}

export async function surveyAddon(
  context: Context,
  { api }: LiveCluster,
  { change, to }: { readonly change: AddonChange; readonly to: ClusterRecord },
): Promise<AddonWork> {
  const { addon, present, isOn } = change;
  if (!present) return { ...change, declared: [], losses: [] };
  const given = contextForAddon(context, present.record, { addon, settings: present.settings });
  const declared = (await addon.objects?.(given)) ?? [];
  const losses = [...((await addon.losses?.({ ...given, next: installedIn(to, addon)?.settings })) ?? [])];
  if (!isOn) {
    const reader = new ObjectReader(api);
    const objects = [...declared, ...(await objectsOfAddon(reader, addon.key, context))];
    losses.push(...(await dataInObjects(reader, objects, context)));
  }
  return { ...change, declared, losses };
}

/** The nodes must still be as the addon needs them. */
export function turnOff(run: Run, addon: Addon, { record, settings }: Installed): Promise<void> {
  return run.step(`Turning off ${addon.key}`, async (run) => {
    const given = contextForAddon(run, record, { addon, settings });
    const declared = (await addon.objects?.(given)) ?? [];
    await (addon.uninstall ? addon.uninstall(given) : addon.stop?.(given));
    const reader = new ObjectReader(await run.cluster.api(run));
    await deleteObjects(run, reader, [...declared, ...(await objectsOfAddon(reader, addon.key, run))]);
    await addon.remove?.(given);
  });
}

interface Installation {
  /** The nodes are already as this has them. */
  readonly record: ClusterRecord;
  /** Absent if the addon is off. */
  readonly present: Installed | undefined;
  readonly declared?: readonly ObjectReference[];
  readonly force: boolean;
  /** Absent while an update is being undone. */
  readonly onUndo?: Run["onUndo"];
}

/** Turns an addon on, or gives it the record's settings. */
export async function install(run: Run, addon: Addon, installation: Installation): Promise<void> {
  const { record, present, declared = [], force, onUndo } = installation;
  const active = { addon, settings: installedIn(record, addon)?.settings };
  if (present && addon.update) {
    await run.step(`Updating ${addon.key}`, (run) =>
      addon.update?.({ ...contextForAddon(run, record, { ...active, onUndo }), previous: present.settings }),
    );
    return;
  }

  const applied: ObjectReference[] = [];
  const onApplied = (objects: readonly ObjectReference[]): void => void applied.push(...objects);
  for (const { id, step } of orderAddonSteps([active]))
    await run.step({ id, title: step.title }, (run) =>
      step.run(contextForAddon(run, record, { ...active, onUndo, onApplied })),
    );
  if (!present) return;

  const reader = new ObjectReader(await run.cluster.api(run));
  applied.push(...((await addon.objects?.(contextForAddon(run, record, active))) ?? []));
  const wanted = new Set((await reader.get(applied, run)).map((each) => each?.path));
  const former = await reader.get([...declared, ...(await objectsOfAddon(reader, addon.key, run))], run);
  const dropped = former.flatMap((each) => (each && !wanted.has(each.path) ? each.object : []));
  if (!force) refuseLosses(await dataInObjects(reader, dropped, run));
  await deleteObjects(run, reader, dropped);
}
