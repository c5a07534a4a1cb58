// Notes on workloads that wait for something which the cluster lacks. Each asks for one page of one kind of object, and
// for more only if some of those are stuck.
import type { Check } from "../../../contract/operations.ts";
import type { Context } from "../../../kernel/context/context.ts";
import { askInTime } from "../time-limit.ts";
import { autoscalerNotes } from "./autoscalers.ts";
import { claimNotes } from "./claims.ts";
import { imageNotes } from "./images.ts";
import type { Subject } from "./subject.ts";
import { ingressNotes, loadBalancerNotes } from "./traffic.ts";

const NOTES = [loadBalancerNotes, ingressNotes, claimNotes, autoscalerNotes, imageNotes];

/** A question that gets no answer gives no note. */
export async function noteStuckWorkloads(context: Context, subject: Subject): Promise<Check[]> {
  const replies = NOTES.map((notes) => askInTime(context, (context) => notes(context, subject)));
  return (await Promise.all(replies)).flatMap((reply) => ("answer" in reply ? reply.answer : []));
}
