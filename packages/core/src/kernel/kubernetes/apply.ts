// The one way in which objects get into a cluster: from `manifests`, from the node image and from `api().apply`.
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, ignoring, KindredError } from "../../base/errors.ts";
import { getPath, isList } from "../../base/records.ts";
import { poll, sleep, withDeadline } from "../../base/wait.ts";
import type { KubernetesApi, KubernetesObject, ObjectReference } from "../../contract/cluster.ts";
import { Discovery, isBuiltIn } from "./discovery.ts";
import { FIELD_MANAGER } from "./stored.ts";

const DEFINITION = "CustomResourceDefinition";
const SERVED_LIMIT_MS = 60_000;
const POLL_MS = 50;
const RETRY_LIMIT_MS = 180_000;
const RETRY_MS = 250;

const NO_KIND = "the API server has no kind";
const WAITED =
  "kindred waited 3 minutes for a webhook or an operator. Create with --retain to look at their pods.";

/** Refusals that pass: a webhook or a server that is starting, a ServiceAccount that is yet to be made, or etcd between leaders. */
const TRANSIENT =
  /failed calling webhook|conversion webhook for .* failed|serviceaccount "default" not found|could not find the requested resource|etcdserver:|status (429|503)/;
/** Refusals that an object later in the same set may mend. */
const OUT_OF_ORDER = /serviceaccount ".*" not found|no PriorityClass with name|RuntimeClass ".*" not found/;
const WORKLOADS = ["Pod", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job"];
/** JSON may hold these as they are, but the server reads a patch as YAML, which refuses or folds them. */
const NOT_FOR_YAML = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

export type Header = ObjectReference;

/** One object, as the text that the API server gets. */
export interface Manifest extends Header {
  readonly text: string;
  readonly format: "json" | "yaml";
  /** The file that it is from, if any. */
  readonly source?: string;
}

export interface ApplyOptions extends Cancel {
  readonly progress?: (status: string) => void;
  /** Learns of each object from a file that was not there before. */
  readonly onCreated?: ((manifest: Manifest) => void) | undefined;
}

export function manifestOf(object: KubernetesObject): Manifest {
  const { apiVersion, kind, metadata } = object;
  return { apiVersion, kind, metadata, text: JSON.stringify(object), format: "json" };
}

export class Applier {
  readonly #request: KubernetesApi["request"];
  readonly #discovery: Discovery;

  constructor(request: KubernetesApi["request"]) {
    this.#request = request;
    this.#discovery = new Discovery(request);
  }

  /** Applies in an order in which each object finds its namespace and its kind. */
  async apply(manifests: readonly Manifest[], options: ApplyOptions): Promise<void> {
    const definitions = manifests.filter(({ kind }) => kind === DEFINITION);
    const namespaces = manifests.filter(
      ({ apiVersion, kind }) => apiVersion === "v1" && kind === "Namespace",
    );
    const first = new Set([...namespaces, ...definitions]);
    const stored = await this.#applyWithRetries([...first], options);
    for (const each of definitions) {
      await this.#awaitServed(each, getPath(stored.get(each), ["spec"]), options).catch((error: unknown) => {
        throw refusal(each, error);
      });
    }
    await this.#applyWithRetries(
      manifests.filter((each) => !first.has(each)),
      options,
    );
  }

  /**
   * An object that the cluster cannot take yet is tried again after the rest, which may hold what it waits for.
   * Resolves with the stored form of each definition.
   */
  async #applyWithRetries(
    manifests: readonly Manifest[],
    { signal, progress, onCreated }: ApplyOptions,
  ): Promise<Map<Manifest, unknown>> {
    const stored = new Map<Manifest, unknown>();
    const mayHoldOperator = manifests.some(({ kind }) => WORKLOADS.includes(kind));
    let deadline = performance.now() + RETRY_LIMIT_MS;
    for (let pending = manifests, round = 0; pending.length > 0; round++) {
      if (round > 0) await sleep(RETRY_MS, { signal });
      const waiting: Manifest[] = [];
      // Of two manifests for one object, the later must stay the later.
      const held = new Set<string>();
      let cause: { readonly manifest: Manifest; readonly error: unknown } | undefined;
      for (const manifest of pending) {
        const { apiVersion, kind, metadata } = manifest;
        const identity = [kind, metadata.namespace, metadata.name].join("/");
        try {
          if (held.has(identity)) waiting.push(manifest);
          else {
            const reply = await this.#applyOne(manifest, { signal, onCreated });
            if (kind === DEFINITION) stored.set(manifest, reply);
            deadline = performance.now() + RETRY_LIMIT_MS;
          }
        } catch (error) {
          const { message = "" } = hasCode(error, "API_ERROR", "NOT_FOUND") ? error : {};
          const mayPass =
            TRANSIENT.test(message) ||
            (round === 0 && OUT_OF_ORDER.test(message)) ||
            (message.startsWith(NO_KIND) && mayHoldOperator && !isBuiltIn(apiVersion));
          if (!mayPass) throw refusal(manifest, error);
          cause ??= { manifest, error };
          if (performance.now() > deadline) throw refusal(cause.manifest, cause.error, WAITED);
          if (cause.manifest === manifest)
            progress?.(`waiting until the cluster takes ${subjectOf(manifest)}`);
          held.add(identity);
          waiting.push(manifest);
        }
      }
      pending = waiting;
    }
    return stored;
  }

  async #applyOne(manifest: Manifest, { onCreated, ...options }: ApplyOptions): Promise<unknown> {
    const { apiVersion, kind, text, format, source } = manifest;
    const place = await this.#discovery.locate(manifest, options);
    if (!place) throw new KindredError("NOT_FOUND", `${NO_KIND} ${kind} in ${apiVersion}`);
    const { collection, path } = place;
    const escaped = (character: string): string =>
      `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    const body = Buffer.from(format === "json" ? text.replace(NOT_FOR_YAML, escaped) : text);

    // A file's new object is created, as by `kubectl apply`. Server-side apply rounds large integers, and refuses
    // a container that repeats a variable or a port.
    if (source !== undefined) {
      const target = `${collection}?fieldManager=${FIELD_MANAGER}&fieldValidation=Strict`;
      try {
        const stored = await this.#request(
          { method: "POST", path: target, body, contentType: `application/${format}` },
          options,
        );
        onCreated?.(manifest);
        return stored;
      } catch (error) {
        // One that exists can be refused for another reason first, such as its own node port.
        if (!(await this.#request({ path }, options).catch(() => undefined))) throw error;
      }
    }
    const contentType = "application/apply-patch+yaml";
    return this.#request(
      { method: "PATCH", path: `${path}?fieldManager=${FIELD_MANAGER}&force=true`, body, contentType },
      options,
    );
  }

  /** The server lists a new kind a moment after it has taken its definition. */
  async #awaitServed({ metadata }: Manifest, spec: unknown, { signal }: Cancel): Promise<void> {
    const [group, kind] = [["group"], ["names", "kind"]].map((path) => String(getPath(spec, path)));
    const versions = getPath(spec, ["versions"]);
    const served = (isList(versions) ? versions : []).filter((version) => getPath(version, ["served"]));
    const expired = (): Error =>
      new KindredError("API_ERROR", `the API server does not serve ${metadata.name}`, {
        remedy: "Check that no other definition in its group has the same kind or short names.",
      });
    const awaitAll = async (signal: AbortSignal): Promise<void> => {
      for (const version of served) {
        const apiVersion = `${group ?? ""}/${String(getPath(version, ["name"]))}`;
        const isServed = (): Promise<unknown> =>
          this.#discovery.find(apiVersion, kind ?? "", { signal }).catch(ignoring("API_ERROR"));
        await poll(isServed, { signal, intervalMs: POLL_MS });
      }
    };
    await withDeadline(awaitAll, { signal, timeoutMs: SERVED_LIMIT_MS, expired });
  }
}

/** The error for an object from a file names both. A program that gave an object gets the server's own. */
function refusal(
  manifest: Manifest,
  cause: unknown,
  remedy = "Correct it, or add the manifest that defines its kind or its namespace.",
): unknown {
  if (manifest.source === undefined || !hasCode(cause, "API_ERROR", "NOT_FOUND", "CONFLICT")) return cause;
  const reason = cause.message.replace(/^[A-Z]+ \S+ failed with status \d+: /, "");
  const message = `${manifest.source}: ${subjectOf(manifest)} was refused: ${reason}`;
  return new KindredError("MANIFEST_REFUSED", message, { remedy: cause.remedy ?? remedy, cause });
}

function subjectOf({ kind, metadata }: Header): string {
  return `${kind} "${metadata.name}"`;
}
