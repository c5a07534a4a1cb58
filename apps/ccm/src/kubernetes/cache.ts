import { makeInformer, type KubernetesListObject, type KubernetesObject } from "@kubernetes/client-node";
import type { Connection } from "./connect.ts";

/** The objects at one API path, kept up to date by an informer. */
export interface Cache<T> {
  get(name: string, namespace?: string): T | undefined;
  list(namespace?: string): readonly T[];
  /** Calls the listener with each object that is there now, and then with each that changes or goes. */
  subscribe(listener: (object: T) => void): void;
}

export interface WatchScope {
  readonly connection: Connection;
  readonly signal: AbortSignal;
  /** The cache has stopped following the server. */
  readonly fail: (error: unknown) => void;
}

/** Resolves once the cache is full. */
export async function watch<T>(
  { connection, signal, fail }: WatchScope,
  path: string,
  labelSelector?: string,
): Promise<Cache<T>> {
  const query = labelSelector === undefined ? "" : `?labelSelector=${encodeURIComponent(labelSelector)}`;
  const list = async (): Promise<KubernetesListObject<T & KubernetesObject>> =>
    (await connection.api.request({ path: path + query }, { signal })) as KubernetesListObject<
      T & KubernetesObject
    >;
  const informer = makeInformer(connection.config, path, list, labelSelector);
  informer.on("error", fail);
  signal.addEventListener("abort", () => void informer.stop());
  await informer.start();
  if (signal.aborted) await informer.stop();
  signal.throwIfAborted();
  return {
    get: (name, namespace) => informer.get(name, namespace),
    list: (namespace) => informer.list(namespace),
    subscribe(listener) {
      informer.on("change", listener);
      for (const object of informer.list()) listener(object);
    },
  };
}
