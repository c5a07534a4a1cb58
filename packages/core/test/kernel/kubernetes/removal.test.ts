import { expect, test } from "vitest";
import { KindredError } from "../../../src/base/errors.ts";
import { Work } from "../../../src/base/work.ts";
import { dataInObjects, deleteObjects } from "../../../src/kernel/kubernetes/removal.ts";
import { describeObject, ObjectReader } from "../../../src/kernel/kubernetes/stored.ts";

const KINDS = {
  v1: ["Namespace", "ConfigMap", "PersistentVolumeClaim", "Pod", "Event"],
  "apps/v1": ["StatefulSet"],
  "apiextensions.k8s.io/v1": ["CustomResourceDefinition"],
  "db.test/v1": ["Database"],
};
const plural = (kind) => `${kind.toLowerCase()}s`;
const isNamespaced = (kind) => !/Namespace|Definition/.test(kind);

function object(kind, name, { owner, ...fields } = {}) {
  const apiVersion = Object.keys(KINDS).find((version) => KINDS[version].includes(kind));
  const ownerReferences = owner && [{ apiVersion: owner.apiVersion, kind: owner.kind, ...owner.metadata }];
  const metadata = {
    name,
    uid: `${kind}/${name}`,
    ownerReferences,
    ...(isNamespaced(kind) && { namespace: "app" }),
  };
  return { apiVersion, kind, metadata, ...fields };
}

/** A server with one namespace's objects, and no garbage collector. */
function serverWith(...objects) {
  const stored = new Set(objects);
  const deleted = [];
  async function request({ method = "GET", path }) {
    if (path === "/apis")
      return {
        groups: Object.keys(KINDS)
          .slice(1)
          .map((groupVersion) => ({ preferredVersion: { groupVersion } })),
      };
    const [, version, resource, name] =
      /^\/apis?\/((?:[\w.]+\/)?v1)(?:\/namespaces\/app(?=\/))?\/?(\w*)\/?([^?]*)/.exec(path);
    const describe = (kind) => ({
      kind,
      name: plural(kind),
      namespaced: isNamespaced(kind),
      verbs: ["list", "delete"],
    });
    if (resource === "") return { resources: KINDS[version].map(describe) };
    const items = [...stored].filter(({ kind }) => plural(kind) === resource);
    if (name === "") return { items };
    const found = items.find(({ metadata }) => metadata.name === name);
    if (!found) throw new KindredError("NOT_FOUND", path);
    if (method === "DELETE" && stored.delete(found)) deleted.push(describeObject(found));
    return found;
  }
  const said = [];
  return {
    reader: new ObjectReader({ request }),
    deleted,
    said,
    work: new Work({ emit: ({ message }) => said.push(message) }),
  };
}

const NAMESPACE = object("Namespace", "app");
const DEFINITION = object("CustomResourceDefinition", "databases.db.test", {
  spec: {
    group: "db.test",
    names: { kind: "Database", plural: "databases" },
    versions: [{ name: "v1", served: true }],
  },
});

test("custom objects go before their operator, and what holds them goes last", async () => {
  const own = [NAMESPACE, DEFINITION, object("StatefulSet", "operator"), object("Database", "main")];
  const traces = [
    object("Event", "started"),
    object("ConfigMap", "kube-root-ca.crt"),
    object("Pod", "operator-0", { owner: own[2] }),
  ];
  const { reader, work, deleted } = serverWith(...own, ...traces);
  await deleteObjects(work, reader, [...own, object("ConfigMap", "absent")]);
  expect(deleted).toEqual([own[3], own[2], NAMESPACE, DEFINITION].map(describeObject));
});

test.each([
  [object("ConfigMap", "theirs"), [DEFINITION]],
  [object("PersistentVolumeClaim", "data", { owner: object("StatefulSet", "gone") }), [DEFINITION]],
  [object("Database", "theirs"), []],
])("what holds another's $kind is kept, and named", async (theirs, gone) => {
  const { reader, work, deleted, said } = serverWith(NAMESPACE, DEFINITION, theirs);
  await deleteObjects(work, reader, [NAMESPACE, DEFINITION]);
  expect(deleted).toEqual(gone.map(describeObject));
  expect(said).toContain(`Kept Namespace app, which holds ${describeObject(theirs)}`);
});

test("a claim counts as data if it is among the objects, or one of them owns it at any remove", async () => {
  const database = object("Database", "main");
  const set = object("StatefulSet", "main", { owner: database });
  const pod = object("Pod", "main-0", { owner: set });
  const claim = (name, owner) => object("PersistentVolumeClaim", name, { owner });
  const claims = [claim("listed"), claim("owned", set), claim("ephemeral", pod), claim("free")];
  const { reader } = serverWith(database, set, pod, ...claims);
  expect(await dataInObjects(reader, [database, claims[0]], {})).toEqual(
    claims.slice(0, 2).map(describeObject),
  );
});
