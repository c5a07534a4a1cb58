import type { Check } from "../../../contract/operations.ts";
import type { Context } from "../../../kernel/context/context.ts";
import { apiGroups, firstPage, hasAddon, type Named, type Subject } from "./subject.ts";
import { note, theseHave, turnOn } from "./wording.ts";

interface Autoscaler extends Named {
  readonly spec: { readonly metrics?: readonly { readonly type: string }[] };
}

/** Metrics of other types come from an adapter, which metrics-server would not replace. */
export async function autoscalerNotes(context: Context, subject: Subject): Promise<Check[]> {
  if (hasAddon(subject, "metrics")) return [];
  const all = await firstPage<Autoscaler>(subject, "/apis/autoscaling/v2/horizontalpodautoscalers", context);
  const stuck = all.filter(({ spec }) => spec.metrics?.some(({ type }) => type.endsWith("Resource")));
  if (stuck.length === 0 || (await apiGroups(subject, context)).includes("metrics.k8s.io")) return [];
  const message = `${theseHave(stuck, "HorizontalPodAutoscaler")} no CPU or memory to go by, as the cluster has no metrics server`;
  return [note("metrics", message, turnOn(context, subject, "--metrics"))];
}
