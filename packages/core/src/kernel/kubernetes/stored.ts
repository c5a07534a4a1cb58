// Reads objects of any kind, as the API server has them.
import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { ignoring } from "../../base/errors.ts";
import type { KubernetesApi, ObjectReference } from "../../contract/cluster.ts";
import { type Collection, Discovery, pathOfCollection } from "./discovery.ts";

export const REQUESTS_AT_ONCE = 16;
/** The name under which kindred writes objects' fields. */
export const FIELD_MANAGER = "kindred";

export interface StoredObject extends ObjectReference {
  readonly metadata: ObjectReference["metadata"] & {
    readonly uid: string;
    readonly resourceVersion: string;
    readonly deletionTimestamp?: string;
    readonly labels?: Readonly<Record<string, string>>;
    readonly ownerReferences?: readonly { apiVersion: string; kind: string; name: string; uid: string }[];
    readonly managedFields?: readonly { manager: string; operation: string; subresource?: string }[];
  };
  readonly spec?: unknown;
}

export interface Found {
  readonly path: string;
  readonly object: StoredObject;
}

export class ObjectReader {
  readonly api: KubernetesApi;
  readonly #discovery: Discovery;

  constructor(api: KubernetesApi) {
    this.api = api;
    this.#discovery = new Discovery((request, options) => api.request(request, options));
  }

  /** Gives `undefined` in the place of each object that does not exist. */
  get(references: readonly ObjectReference[], { signal }: Cancel): Promise<(Found | undefined)[]> {
    const read = async (reference: ObjectReference, signal: AbortSignal): Promise<Found | undefined> => {
      const { path } = (await this.#discovery.locate(reference, { signal })) ?? {};
      if (path === undefined) return undefined;
      const object = await this.api.request({ path }, { signal }).catch(ignoring("NOT_FOUND"));
      return object === undefined ? undefined : { path, object: object as StoredObject };
    };
    return mapConcurrently(references, read, { signal, limit: REQUESTS_AT_ONCE });
  }

  /** The objects of every kind that have a label, or that lie in a namespace. */
  async search(
    filter: { readonly labelSelector: string } | { readonly namespace: string },
    { signal }: Cancel,
  ): Promise<StoredObject[]> {
    const all = await this.#discovery.collections({ signal });
    const collections = all.filter(({ namespaced }) => namespaced || !("namespace" in filter));
    const lists = await mapConcurrently(collections, (each, signal) => this.list(each, filter, { signal }), {
      signal,
      limit: REQUESTS_AT_ONCE,
    });
    return lists.flat();
  }

  async list(
    collection: Pick<Collection, "apiVersion" | "kind" | "name">,
    { namespace, ...parameters }: { readonly namespace?: string; readonly labelSelector?: string },
    { signal }: Cancel,
  ): Promise<StoredObject[]> {
    const path = `${pathOfCollection(collection, namespace)}?${new URLSearchParams(parameters).toString()}`;
    const list = await this.api.request({ path }, { signal }).catch(ignoring("NOT_FOUND"));
    const { items } = (list ?? {}) as { items?: StoredObject[] | null };
    // The items of a built-in kind's list do not name their kind.
    const { apiVersion, kind } = collection;
    return (items ?? []).map((item) => ({ ...item, apiVersion, kind }));
  }
}

/** Leaves out all but what names the object. */
export function referenceTo({ apiVersion, kind, metadata }: ObjectReference): ObjectReference {
  const { name, namespace } = metadata;
  return { apiVersion, kind, metadata: { name, ...(namespace && { namespace }) } };
}

/** As `Secret app/login`. */
export function describeObject({ kind, metadata: { name, namespace } }: ObjectReference): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name}`;
}
