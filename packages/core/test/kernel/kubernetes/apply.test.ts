import { expect, test } from "vitest";
import { parse } from "yaml";
import { apiOver } from "../../../src/kernel/kubernetes/api.ts";
import { manifestOf } from "../../../src/kernel/kubernetes/apply.ts";
import { failureOf } from "../../world/world.ts";

const object = (kind, name, fields = {}) => ({ apiVersion: "v1", kind, metadata: { name }, ...fields });
const fromFile = (each) => ({ ...manifestOf(each), source: `${each.metadata.name}.yaml` });
const WIDGET = object("Widget", "widget", { apiVersion: "shop.test/v1" });

/** A server whose one Pod is an operator that defines Widgets. `refuse` gives its reason to refuse a write. */
function server(refuse = () => undefined) {
  const stored = new Map();
  const api = apiOver(async ({ method, path, body }) => {
    const reply = (status, content) => ({ status, body: JSON.stringify(content) });
    if (path.endsWith("/v1")) {
      const kinds = ["Pod", "Secret", ...(stored.has("operator") ? ["Widget"] : [])];
      return reply(200, { resources: kinds.map((kind) => ({ kind, name: kind, namespaced: true })) });
    }
    if (method === "GET") return reply(stored.has(path.split("/").at(-1)) ? 200 : 404, {});
    const given = parse(body);
    const message = refuse(given, stored);
    if (message) return reply(500, { message });
    if (method === "POST" && stored.has(given.metadata.name)) return reply(409, {});
    stored.set(given.metadata.name, given);
    return reply(200, given);
  });
  return { api, stored };
}

test.for([
  'Internal error occurred: failed calling webhook "a": service "hook" not found',
  "conversion webhook for shop.test/v1, Kind=Widget failed: connection refused",
])(
  "an object waits for a webhook that comes after it, and the last of two still wins: %s",
  async (message) => {
    const { api, stored } = server(
      ({ kind }, stored) => kind === "Secret" && !stored.has("operator") && message,
    );
    const versions = [1, 2].map((version) => object("Secret", "secret", { version }));
    await api.applyManifests([versions[0], object("Pod", "operator"), versions[1]].map(fromFile), {});
    expect(stored.get("secret")).toEqual(versions[1]);
  },
);

test("a kind is awaited if a workload in the same set may define it", async () => {
  const { api, stored } = server();
  await api.apply([WIDGET, object("Pod", "operator")]);
  expect(stored.get("widget")).toEqual(WIDGET);
});

test.for([
  [[WIDGET], 'widget.yaml: Widget "widget" was refused: the API server has no kind Widget in shop.test/v1'],
  [
    [object("Pod", "a"), object("Pdo", "b")],
    'b.yaml: Pdo "b" was refused: the API server has no kind Pdo in v1',
  ],
  [[object("Secret", "a"), object("Secret", "bad")], 'bad.yaml: Secret "bad" was refused: data is invalid'],
])(
  "what cannot pass fails without a wait, naming the file and the object: %#",
  async ([objects, message]) => {
    const { api } = server(({ metadata }) => metadata.name === "bad" && "data is invalid");
    expect(await failureOf(api.applyManifests(objects.map(fromFile), {}))).toMatchObject({
      code: "MANIFEST_REFUSED",
      message,
    });
  },
);
