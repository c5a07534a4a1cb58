// An etcd in memory, in place of the one that checkpoints reach through a node, and objects to put in it.
import { encodeField } from "../../src/features/checkpoints/etcd/protobuf.ts";

/** Encodes `{ 1: "text", 2: { … }, 3: [ … ] }`. */
export function message(fields) {
  const payload = (value) => (typeof value === "string" ? value : message(value));
  const encoded = Object.entries(fields).flatMap(([number, value]) =>
    [value ?? []].flat().map((each) => encodeField(Number(number), payload(each))),
  );
  return Buffer.concat(encoded);
}

export const stored = (body) => Buffer.concat([Buffer.from("k8s\0"), message({ 1: { 1: "v1" }, 2: body })]);

export const custom = (uid, { owner, ...rest } = {}) =>
  Buffer.from(
    JSON.stringify({
      apiVersion: "a.test/v1",
      metadata: { uid, ownerReferences: owner && [{ uid: owner }] },
      ...rest,
    }),
  );

export function memoryEtcd() {
  const keys = new Map();
  let revision = 1;
  const self = {
    keys,
    /** Runs after each write of a client, as a controller would. */
    react: () => undefined,
    set(key, value) {
      keys.set(key, {
        key,
        value,
        revision: ++revision,
        createdAt: keys.get(key)?.createdAt ?? revision,
      });
      return revision;
    },
    contents: () =>
      Object.fromEntries([...keys.values()].map(({ key, value }) => [key, value.toString("latin1")])),
    list: async (prefix) => ({
      revision,
      keys: [...keys.values()]
        .filter(({ key }) => key.startsWith(prefix))
        .map((each) => ({ ...each, value: undefined })),
    }),
    async *read(wanted) {
      yield* wanted.flatMap((key) => keys.get(key) ?? []);
    },
    async put({ key, value, revision: expected }) {
      if ((keys.get(key)?.revision ?? 0) !== expected) return undefined;
      const written = self.set(key, value);
      self.react(key);
      return written;
    },
    async delete(key) {
      if (!keys.delete(key)) return undefined;
      const deleted = ++revision;
      self.react(key);
      return deleted;
    },
    close: async () => undefined,
  };
  self.set("/registry/namespaces/default", stored({ 1: { 1: "default" } }));
  return self;
}

/** For `vi.mock` of `parts/kubernetes/session.ts`: API servers whose caches never lag. */
export const promptSessions = {
  openSession: () => ({ request: async () => ({ status: 404, body: "" }), close: async () => undefined }),
};
