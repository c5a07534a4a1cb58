import type { Cancel } from "../../../base/cancel.ts";
import { hasCode, ignoring, KindredError, messageOf } from "../../../base/errors.ts";
import { sleep } from "../../../base/wait.ts";
import type { Node } from "../../../contract/cluster.ts";
import { openSession } from "../../../kernel/kubernetes/session.ts";
import type { NodeHandle } from "../../../kernel/node/handle.ts";

const PKI = "/etc/kubernetes/pki/etcd";
const CLIENT_PORT = 2379;
/** A transaction may have 128 operations, and each value may have 1.5 MB. */
const READS_AT_ONCE = 64;
/** etcd's answer when it is overloaded or electing a leader. Each request here is safe to repeat. */
const BUSY = { status: 503, tries: 10, pauseMs: 500 };

export interface KeyState {
  readonly key: string;
  /** The revision of its last change. */
  readonly revision: number;
  readonly createdAt: number;
}

export interface Entry {
  readonly key: string;
  readonly revision: number;
  readonly value: Buffer;
}

export interface Etcd {
  list(prefix: string, options: Cancel): Promise<{ revision: number; keys: KeyState[] }>;
  /** Keys that do not exist are left out. */
  read(keys: readonly string[], options: Cancel & { readonly revision?: number }): AsyncIterable<Entry>;
  /** Writes only if the key is still at the entry's revision, or absent for 0. Resolves with its new revision. */
  put(entry: Entry, options: Cancel): Promise<number | undefined>;
  /** Resolves with the revision of the deletion, if there was such a key. */
  delete(key: string, options: Cancel): Promise<number | undefined>;
  close(): Promise<void>;
}

// etcd's JSON leaves out whatever is zero, false or empty.
interface Reply {
  readonly header: { readonly revision: string };
  readonly kvs?: {
    key: string;
    value?: string;
    create_revision: string;
    mod_revision: string;
  }[];
  readonly responses?: { readonly response_range: Reply }[];
  readonly succeeded?: boolean;
  readonly deleted?: string;
}

const encode = (key: string): string => Buffer.from(key).toString("base64");
const decode = (key: string): string => Buffer.from(key, "base64").toString();

/** Reaches a control plane's etcd member through the engine. */
export async function connectEtcd(node: NodeHandle, options: Cancel): Promise<Etcd> {
  const files = await node.readDirectory(PKI, options).catch(ignoring("NOT_FOUND"));
  const [ca, certificate, key] = ["ca.crt", "healthcheck-client.crt", "healthcheck-client.key"].map((name) =>
    files?.get(name),
  );
  if (!ca || !certificate || !key) {
    throw new KindredError("ETCD_UNREACHABLE", `node "${node.name}" has no etcd that kubeadm set up`, {
      remedy: "Checkpoints need a cluster that is fully created, and whose etcd runs on its control planes.",
    });
  }
  const credentials = { ca, certificate, key };
  const session = openSession(node, { port: CLIENT_PORT, servername: "localhost", credentials });

  async function call(method: string, request: object, { signal }: Cancel): Promise<Reply> {
    for (let tries = 1; ; tries++) {
      const { status, body } = await session
        .request(`/v3/kv/${method}`, { body: JSON.stringify(request), signal })
        .catch((error: unknown) => {
          signal?.throwIfAborted();
          throw hasCode(error, "ENGINE_ERROR", "NOT_RUNNING") ? error : unreachable(node, messageOf(error));
        });
      if (status === 200) return JSON.parse(body) as Reply;
      if (status !== BUSY.status || tries === BUSY.tries) throw unreachable(node, body.trim());
      await sleep(BUSY.pauseMs, { signal });
    }
  }

  return {
    async list(prefix, options) {
      // The prefix ends with "/", and "0" is the next character.
      const range = { key: encode(prefix), range_end: encode(`${prefix.slice(0, -1)}0`), keys_only: true };
      const { header, kvs = [] } = await call("range", range, options);
      const keys = kvs.map((each) => ({
        key: decode(each.key),
        revision: Number(each.mod_revision),
        createdAt: Number(each.create_revision),
      }));
      return { revision: Number(header.revision), keys };
    },
    async *read(keys, { revision, signal }) {
      for (let start = 0; start < keys.length; start += READS_AT_ONCE) {
        const batch = keys.slice(start, start + READS_AT_ONCE);
        const success = batch.map((key) => ({ request_range: { key: encode(key), revision } }));
        const { responses = [] } = await call("txn", { success }, { signal });
        for (const { key, value = "", mod_revision } of responses.flatMap(
          (each) => each.response_range.kvs ?? [],
        ))
          yield { key: decode(key), revision: Number(mod_revision), value: Buffer.from(value, "base64") };
      }
    },
    async put({ key, value, revision }, options) {
      const compare = [{ key: encode(key), target: "MOD", result: "EQUAL", mod_revision: revision }];
      const success = [{ request_put: { key: encode(key), value: value.toString("base64") } }];
      const { header, succeeded } = await call("txn", { compare, success }, options);
      return succeeded ? Number(header.revision) : undefined;
    },
    async delete(key, options) {
      const { header, deleted } = await call("deleterange", { key: encode(key) }, options);
      return deleted ? Number(header.revision) : undefined;
    },
    close: () => session.close(),
  };
}

function unreachable({ name }: Node, reason: string): KindredError {
  return new KindredError("ETCD_UNREACHABLE", `etcd in node "${name}" does not answer: ${reason}`, {
    remedy: "Wait until the cluster is up, as with `kindred start cluster --ready`, and try again.",
  });
}
