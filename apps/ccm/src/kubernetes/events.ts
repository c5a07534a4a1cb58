import type { KubernetesApi } from "@kindred/core";
import { messageOf } from "@kindred/core/internal";
import type { Logger } from "pino";
import { digest } from "../digest.ts";
import type { ObjectMeta } from "./objects.ts";

const REMEMBERED_EVENTS = 2000;
const LONGEST_MESSAGE = 1000;

export interface Notice {
  readonly type: "Normal" | "Warning";
  readonly reason: string;
  readonly message: string;
}

/** Tells of an object in the log and in an Event. It does not wait, and never fails. */
export type Recorder = (object: { readonly metadata?: ObjectMeta }, notice: Notice) => void;

export interface RecorderOptions {
  readonly api: KubernetesApi;
  readonly log: Logger;
  readonly kind: "Service" | "Node";
  readonly component: string;
}

/** A notice that repeats raises the count of its Event, and is logged only once. */
export function createRecorder({ api, log, kind, component }: RecorderOptions): Recorder {
  const seen = new Map<string, { readonly count: number; readonly firstTimestamp: string }>();
  return ({ metadata: { name = "", namespace, uid } = {} }, notice) => {
    const id = `${name.slice(0, 200)}.${digest([uid, notice], 16)}`;
    const now = new Date().toISOString();
    const { count, firstTimestamp } = seen.get(id) ?? { count: 0, firstTimestamp: now };
    if (seen.size >= REMEMBERED_EVENTS) seen.clear();
    seen.set(id, { count: count + 1, firstTimestamp });

    const subject = {
      [kind.toLowerCase()]: namespace ? `${namespace}/${name}` : name,
      reason: notice.reason,
    };
    log[count > 0 ? "debug" : notice.type === "Warning" ? "warn" : "info"](subject, notice.message);
    const body = {
      apiVersion: "v1",
      kind: "Event",
      metadata: { name: id },
      involvedObject: { apiVersion: "v1", kind, name, namespace, uid },
      source: { component },
      ...notice,
      message: notice.message.slice(0, LONGEST_MESSAGE),
      count: count + 1,
      firstTimestamp,
      lastTimestamp: now,
    };
    const path = `/api/v1/namespaces/${namespace ?? "default"}/events/${id}?fieldManager=kindred-ccm&force=true`;
    api
      .request({ method: "PATCH", path, body, contentType: "application/apply-patch+yaml" })
      .catch((error: unknown) => log.debug(subject, `cannot record an event: ${messageOf(error)}`));
  };
}
