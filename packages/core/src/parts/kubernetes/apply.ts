import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import { getPath, isList } from "../../base/records.ts";
import { poll, withDeadline } from "../../base/steps/wait.ts";
import type { KubernetesApi, KubernetesObject } from "../../contract/cluster.ts";

const DEFINITION = "CustomResourceDefinition";
const SERVED_LIMIT_MS = 60_000;
const POLL_MS = 50;

interface ApiResource {
  readonly name: string;
  readonly kind: string;
  readonly namespaced: boolean;
}

export interface ApplyOptions extends Cancel {
  /** Wraps the work on each object, to retry it or to explain its failure. */
  readonly around?: (object: KubernetesObject, work: () => Promise<unknown>) => Promise<unknown>;
}

/** Server-side apply, in an order in which each object finds its namespace and its kind. */
export class Applier {
  readonly #request: KubernetesApi["request"];
  readonly #resources = new Map<string, readonly ApiResource[]>();

  constructor(request: KubernetesApi["request"]) {
    this.#request = request;
  }

  async apply(objects: readonly KubernetesObject[], options: ApplyOptions): Promise<void> {
    const { signal } = options;
    const around = options.around ?? ((_: KubernetesObject, work: () => Promise<unknown>) => work());
    const definitions = objects.filter(({ kind }) => kind === DEFINITION);
    const namespaces = objects.filter(({ apiVersion, kind }) => apiVersion === "v1" && kind === "Namespace");
    const first = new Set([...namespaces, ...definitions]);
    for (const object of first) await around(object, () => this.#applyOne(object, { signal }));
    for (const object of definitions) await around(object, () => this.#awaitServed(object, { signal }));
    for (const object of objects.filter((each) => !first.has(each)))
      await around(object, () => this.#applyOne(object, { signal }));
  }

  async #applyOne(object: KubernetesObject, options: Cancel): Promise<void> {
    const { apiVersion, kind, metadata } = object;
    const resource = await this.#find(apiVersion, kind, options);
    if (!resource) throw new KindredError("NOT_FOUND", `the API server has no kind ${kind} in ${apiVersion}`);
    // As kubectl does, it ignores a namespace where the kind has none: node images' manifests rely on that.
    const namespace = resource.namespaced ? (metadata.namespace ?? "") || "default" : undefined;
    const parent = rootOf(apiVersion) + (namespace ? `/namespaces/${encodeURIComponent(namespace)}` : "");
    const path = `${parent}/${resource.name}/${encodeURIComponent(metadata.name)}?fieldManager=kindred&force=true`;
    const body = { ...object, metadata: { ...metadata, namespace } };
    await this.#request(
      { method: "PATCH", path, body, contentType: "application/apply-patch+yaml" },
      options,
    );
  }

  /** The server lists a new kind a moment after it has taken its definition. */
  async #awaitServed(definition: KubernetesObject, options: Cancel): Promise<void> {
    const [group, kind] = [["group"], ["names", "kind"]].map((path) =>
      String(getPath(definition.spec, path)),
    );
    const versions = getPath(definition.spec, ["versions"]);
    const served = (isList(versions) ? versions : []).filter((version) => getPath(version, ["served"]));
    const expired = (): Error =>
      new KindredError("API_ERROR", `the API server does not serve ${definition.metadata.name}`, {
        remedy: "Check that no other definition in its group has the same kind or short names.",
      });
    const awaitAll = async (signal: AbortSignal): Promise<void> => {
      for (const version of served) {
        const apiVersion = `${group ?? ""}/${String(getPath(version, ["name"]))}`;
        await poll(() => this.#find(apiVersion, kind ?? "", { signal }), { signal, intervalMs: POLL_MS });
      }
    };
    await withDeadline(awaitAll, { ...options, timeoutMs: SERVED_LIMIT_MS, expired });
  }

  async #find(apiVersion: string, kind: string, options: Cancel): Promise<ApiResource | undefined> {
    const known = (): ApiResource | undefined =>
      this.#resources.get(apiVersion)?.find((each) => each.kind === kind && !each.name.includes("/"));
    if (known()) return known();
    const list = await this.#request({ path: rootOf(apiVersion) }, options).catch(ignoring("NOT_FOUND"));
    this.#resources.set(apiVersion, (list as { resources?: ApiResource[] } | undefined)?.resources ?? []);
    return known();
  }
}

function rootOf(apiVersion: string): string {
  return apiVersion === "v1" ? "/api/v1" : `/apis/${encodeURI(apiVersion)}`;
}
