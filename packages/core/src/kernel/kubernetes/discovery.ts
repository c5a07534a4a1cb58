// Where the API server keeps each kind of object.
import type { Cancel } from "../../base/cancel.ts";
import { ignoring } from "../../base/errors.ts";
import type { KubernetesApi, ObjectReference } from "../../contract/cluster.ts";
import { rootOf } from "./objects.ts";

/** No operator adds a kind to these groups. */
const BUILT_IN =
  /^([^.]*$|(admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io\/)/;

export interface ApiResource {
  readonly name: string;
  readonly kind: string;
  readonly namespaced: boolean;
  readonly verbs?: readonly string[];
}

/** A resource whose objects can be listed and deleted. */
export interface Collection extends ApiResource {
  readonly apiVersion: string;
}

export function isBuiltIn(apiVersion: string): boolean {
  return BUILT_IN.test(apiVersion);
}

export class Discovery {
  readonly #request: KubernetesApi["request"];
  readonly #resources = new Map<string, readonly ApiResource[]>();

  constructor(request: KubernetesApi["request"]) {
    this.#request = request;
  }

  /** The server is asked again for a kind that it did not have. */
  async find(apiVersion: string, kind: string, options: Cancel): Promise<ApiResource | undefined> {
    const among = (resources: readonly ApiResource[] = []): ApiResource | undefined =>
      resources.find((each) => each.kind === kind);
    return among(this.#resources.get(apiVersion)) ?? among(await this.#read(apiVersion, options));
  }

  /** The paths of an object and of its collection, or `undefined` if the server has no such kind. */
  async locate(
    { apiVersion, kind, metadata }: ObjectReference,
    options: Cancel,
  ): Promise<{ readonly collection: string; readonly path: string } | undefined> {
    const resource = await this.find(apiVersion, kind, options);
    if (!resource) return undefined;
    // The server ignores a namespace where the kind has none, and node images' manifests rely on that.
    const namespace = resource.namespaced ? (metadata.namespace ?? "") || "default" : undefined;
    const collection = pathOfCollection({ ...resource, apiVersion }, namespace);
    return { collection, path: `${collection}/${encodeURIComponent(metadata.name)}` };
  }

  /** Each in the version that the server prefers. A group whose own server is down is left out. */
  async collections(options: Cancel): Promise<Collection[]> {
    const { groups = [] } = ((await this.#request({ path: "/apis" }, options).catch(ignoring("NOT_FOUND"))) ??
      {}) as { groups?: { preferredVersion: { groupVersion: string } }[] };
    const ofVersion = async (apiVersion: string): Promise<Collection[]> =>
      ((await this.#read(apiVersion, options).catch(ignoring("API_ERROR"))) ?? [])
        .filter(({ verbs = [] }) => verbs.includes("list") && verbs.includes("delete"))
        .map((resource) => ({ ...resource, apiVersion }));
    const versions = ["v1", ...groups.map(({ preferredVersion }) => preferredVersion.groupVersion)];
    return (await Promise.all(versions.map(ofVersion))).flat();
  }

  async #read(apiVersion: string, options: Cancel): Promise<readonly ApiResource[]> {
    const list = await this.#request({ path: rootOf(apiVersion) }, options).catch(ignoring("NOT_FOUND"));
    const { resources = [] } = (list ?? {}) as { resources?: ApiResource[] };
    const own = resources.filter(({ name }) => !name.includes("/"));
    this.#resources.set(apiVersion, own);
    return own;
  }
}

export function pathOfCollection(
  { apiVersion, name }: Pick<Collection, "apiVersion" | "name">,
  namespace?: string,
): string {
  return `${rootOf(apiVersion)}${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ""}/${name}`;
}
