import type { Cancel } from "../../base/cancel.ts";
import { ignoring } from "../../base/errors.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import type { Resources } from "./types.ts";

type Resource = keyof Resources;

const GROUP_VERSIONS: Partial<Record<Resource, string>> = {
  controllerrevisions: "apps/v1",
  daemonsets: "apps/v1",
  endpointslices: "discovery.k8s.io/v1",
  leases: "coordination.k8s.io/v1",
};

/** One object, or without a name a collection. Any other field is a parameter, such as `fieldSelector`. */
export interface Target<R extends Resource = Resource> {
  readonly resource: R;
  readonly namespace?: string;
  readonly name?: string;
  readonly fieldSelector?: string;
  readonly labelSelector?: string;
  readonly resourceVersion?: string;
  readonly gracePeriodSeconds?: string;
}

type Named<R extends Resource> = Target<R> & { readonly name: string };

export function pathOf({ resource, namespace, name, ...parameters }: Target): string {
  const parts = [
    ...(namespace ? ["namespaces", namespace] : []),
    resource,
    ...(name === undefined ? [] : [name]),
  ];
  const query = new URLSearchParams(parameters).toString();
  return `${rootOf(GROUP_VERSIONS[resource] ?? "v1")}/${parts.map(encodeURIComponent).join("/")}${query && `?${query}`}`;
}

export function rootOf(apiVersion: string): string {
  return apiVersion === "v1" ? "/api/v1" : `/apis/${encodeURI(apiVersion)}`;
}

/** Resolves with `undefined` for an object that does not exist. */
export function getObject<R extends Resource>(
  api: KubernetesApi,
  target: Named<R>,
  options: Cancel,
): Promise<Resources[R] | undefined> {
  return read(api, target, options);
}

/** A resource that the server does not have yet has no objects. */
export async function listObjects<R extends Resource>(
  api: KubernetesApi,
  target: Omit<Target<R>, "name">,
  options: Cancel,
): Promise<Resources[R][]> {
  return (await read<{ items: Resources[R][] }>(api, target, options))?.items ?? [];
}

/** Sends a JSON merge patch. Rejects with `CONFLICT` if that names a resource version which is not the latest. */
export async function patchObject<R extends Resource>(
  api: KubernetesApi,
  { patch, ...target }: Named<R> & { readonly patch: object },
  { signal }: Cancel,
): Promise<Resources[R]> {
  return (await api.request(
    { method: "PATCH", path: pathOf(target), body: patch },
    { signal },
  )) as Resources[R];
}

async function read<T>(api: KubernetesApi, target: Target, { signal }: Cancel): Promise<T | undefined> {
  return (await api.request({ path: pathOf(target) }, { signal }).catch(ignoring("NOT_FOUND"))) as
    T | undefined;
}
