// An addon's steps wait for milestones of the create, and for each other.
import type { AddonStep, Milestone } from "../../../contract/addon.ts";
import type { ClusterRecord } from "../../../contract/cluster.ts";
import type { ActiveAddon } from "../../../plan/addons.ts";
import { contextForAddon } from "../../context/addons.ts";
import type { Run } from "../../context/context.ts";

const MILESTONES: readonly string[] = ["network", "api", "nodes"] satisfies Milestone[];

export interface PlannedStep extends ActiveAddon {
  /** `KEY:ID`, as are the other steps among its needs. */
  readonly id: string;
  readonly needs: readonly string[];
  readonly step: AddonStep<unknown>;
}

export interface Milestones {
  reach(milestone: Milestone): void;
  has(milestone: Milestone): boolean;
}

/** Puts each step after those that it needs. Throws if there is no such order. */
export function orderAddonSteps(addons: readonly ActiveAddon[]): PlannedStep[] {
  const steps = addons.flatMap(({ addon, settings }) =>
    (addon.steps ?? []).map((step): PlannedStep => {
      const needs = step.needs.map((id) => (MILESTONES.includes(id) ? id : `${addon.key}:${id}`));
      return { id: `${addon.key}:${step.id}`, needs, step, addon, settings };
    }),
  );
  const byId = new Map(steps.map((step) => [step.id, step]));
  if (byId.size < steps.length) throw new Error("Two steps have the same ID");
  const ordered = new Set<PlannedStep>();
  const visit = (id: string, path: readonly string[]): void => {
    if (MILESTONES.includes(id)) return;
    const step = byId.get(id);
    if (!step) throw new Error(`Step "${path.at(-1) ?? ""}" needs "${id}", which does not exist`);
    if (path.includes(id)) throw new Error(`Steps need each other: ${[...path, id].join(" -> ")}`);
    for (const need of step.needs) visit(need, [...path, id]);
    ordered.add(step);
  };
  for (const { id } of steps) visit(id, []);
  return [...ordered];
}

/** Starts each step once its needs are met. The network must exist, and the caller reaches the other milestones. */
export function startAddonSteps(run: Run, steps: readonly PlannedStep[], record: ClusterRecord): Milestones {
  const done = new Map<string, Promise<void>>();
  const pending = new Map<string, () => void>();
  for (const milestone of MILESTONES)
    done.set(milestone, new Promise((resolve) => pending.set(milestone, resolve)));
  const reach = (milestone: string): void => {
    pending.get(milestone)?.();
    pending.delete(milestone);
  };
  // A step whose milestone will never come must still end, and it does so without having begun.
  run.signal.addEventListener("abort", () => MILESTONES.forEach(reach), { once: true });

  for (const step of steps) {
    const needs = step.needs.flatMap((id) => done.get(id) ?? []);
    done.set(
      step.id,
      run.after(needs, (run) => runAddonStep(run, step, record)),
    );
  }
  reach("network");
  return { reach, has: (milestone) => !pending.has(milestone) };
}

export function runAddonStep(
  run: Run,
  { id, step, addon, settings }: PlannedStep,
  record: ClusterRecord,
): Promise<void> {
  return run.step({ id, title: step.title }, (run) =>
    step.run(contextForAddon(run, record, { addon, settings, onUndo: run.onUndo })),
  );
}
