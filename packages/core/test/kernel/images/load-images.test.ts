import { expect, test } from "vitest";
import { lookupName, parseReference } from "../../../src/base/image-reference.ts";
import type { KindredEvent, Provider } from "../../../src/index.ts";
import { digest, dockerArchive, image, index, ociArchive, type TestImage } from "./archives.ts";
import { clusterOf, fakeNode } from "./nodes.ts";

const APP = "docker.io/library/app:dev";
const app = image(["base", "code"]);

interface Stored {
  image: TestImage;
  names?: string[];
  id?: string;
  archive?: Buffer;
}

/** A synthetic engine that holds the images under the references by which they are asked for. */
function engineWith(stored: Record<string, Stored>) {
  const saves: string[][] = [];
  const images: Partial<Provider["images"]> = {
    async inspect(reference) {
      const entry = stored[reference];
      return (
        entry && {
          ...entry.image,
          id: entry.id ?? entry.image.id,
          names: entry.names ?? [reference],
          layers: entry.image.layers.map(digest),
        }
      );
    },
    async *save(references) {
      saves.push([...references]);
      yield (
        stored[references[0]]?.archive ??
        (await dockerArchive(Object.fromEntries(references.map((each) => [each, stored[each].image]))))
      );
    },
  };
  return Object.assign({ name: "engine", images } as Provider, { saves });
}

test.each([
  ["app", "docker.io/library/app:latest"],
  ["team/app:1", "docker.io/team/app:1"],
  ["index.docker.io/app:1", "docker.io/library/app:1"],
  ["localhost/app", "localhost/app:latest"],
  ["localhost:5000", "docker.io/library/localhost:5000"],
  ["registry:5000/a/b", "registry:5000/a/b:latest"],
  ["[::1]:5000/a:V_1", "[::1]:5000/a:V_1"],
  [`app:1@${app.id}`, `docker.io/library/app@${app.id}`],
  ["App:dev", undefined],
  ["--output=x", undefined],
  ["app:", undefined],
  ["", undefined],
])("a pod that asks for %j looks up %j", (text, name) => {
  const reference = parseReference(text);
  expect(reference && lookupName(reference)).toBe(name);
});

test("a repeat load and a new tag export nothing", async () => {
  const [node, engine] = [
    fakeNode("a"),
    engineWith({ "app:dev": { image: app }, "app:next": { image: app } }),
  ];
  for (const reference of ["app:dev", "app:dev", "app:next"])
    await clusterOf([node], engine).loadImages([reference]);
  expect(engine.saves).toHaveLength(1);
  expect(node.ids()).toEqual({ [APP]: app.id, "docker.io/library/app:next": app.id });
});

test("an engine that identifies images by their index exports each only once", async () => {
  const partial = index([app, image(["arm"], "linux/arm64")], [app]);
  const engine = engineWith({
    "app:dev": { image: app, id: partial.root.digest, archive: await ociArchive({ [APP]: partial }) },
  });
  const node = fakeNode("a");
  await clusterOf([node], engine).loadImages(["app:dev"]);
  await clusterOf([node], engine).loadImages(["app:dev"]);
  expect([engine.saves.length, node.ids()]).toEqual([1, { [APP]: app.id }]);
});

test("a rebuilt tag is replaced, by sending its one new layer", async () => {
  const [node, rebuilt] = [fakeNode("a"), image(["base", "new code"])];
  for (const each of [app, rebuilt])
    await clusterOf([node], engineWith({ "app:dev": { image: each } })).loadImages(["app:dev"]);
  expect([node.ids(), node.received.at(-1)]).toEqual([{ [APP]: rebuilt.id }, ["new code"]]);
});

test("two images stay two, and two names of one image export it once", async () => {
  const [node, db] = [fakeNode("a"), image(["base", "db"])];
  const engine = engineWith({
    "app:dev": { image: app },
    "x.io/app:2": { image: app },
    "x.io/db:1": { image: db },
  });
  await clusterOf([node], engine).loadImages(["app:dev", "x.io/db:1", "x.io/app:2", "app:dev"]);
  expect(node.ids()).toEqual({ [APP]: app.id, "x.io/app:2": app.id, "x.io/db:1": db.id });
  expect(engine.saves).toEqual([["app:dev", "x.io/db:1"]]);
});

test("an engine that exports one image in place of two is caught", async () => {
  const archive = await dockerArchive({ "app:dev": app, "db:1": app });
  const engine = engineWith({ "app:dev": { image: app, archive }, "db:1": { image: image(["db"]) } });
  await expect(clusterOf([fakeNode("a")], engine).loadImages(["app:dev", "db:1"])).rejects.toThrow(
    'did not export image "db:1"',
  );
});

test("another engine's image gets the typed name and its stored one, but not its other tags", async () => {
  const node = fakeNode("a");
  const from = engineWith({
    "app:dev": { image: app, names: ["localhost/app:dev", "localhost/app:old", "x.io/y:dev"] },
  });
  await clusterOf([node], engineWith({})).loadImages(["app:dev"], { from });
  expect(node.ids()).toEqual({ [APP]: app.id, "localhost/app:dev": app.id });
});

test("a pinned reference gets its digest as its name, and no tag that the engine lacks", async () => {
  const [node, pin] = [fakeNode("a"), digest("index")];
  await clusterOf(
    [node],
    engineWith({ [`app:dev@${pin}`]: { image: app, names: [`app@${pin}`] } }),
  ).loadImages([`app:dev@${pin}`]);
  expect(node.ids()).toEqual({ [`docker.io/library/app@${pin}`]: app.id });
});

test("an image that is given by its ID keeps the engine's names", async () => {
  const [node, id] = [fakeNode("a"), app.id.slice(7, 19)];
  await clusterOf(
    [node],
    engineWith({ [id]: { image: app, names: ["app:dev"] }, "app:dev": { image: app } }),
  ).loadImages([id]);
  expect(node.ids()).toEqual({ [APP]: app.id });
});

test("a name whose image was never unpacked does not count as loaded", async () => {
  const [node, engine] = [fakeNode("a"), engineWith({ "app:dev": { image: app } })];
  await clusterOf([node], engine).loadImages(["app:dev"]);
  node.labels.delete(app.id);
  node.unpackError = "ctr: invalid tar header";
  await expect(clusterOf([node], engine).loadImages(["app:dev"])).rejects.toThrow("invalid tar header");
});

test("a foreign image draws its warning again when it is already there", async () => {
  const cluster = clusterOf(
    [fakeNode("a")],
    engineWith({ "app:dev": { image: image(["arm"], "linux/arm64") } }),
  );
  const events: KindredEvent[] = [];
  await cluster.loadImages(["app:dev"]);
  await cluster.loadImages(["app:dev"], { onEvent: (event) => events.push(event) });
  expect(events).toContainEqual(
    expect.objectContaining({ type: "warning", message: expect.stringMatching(/arm64.*amd64/) }),
  );
});

test("one missing image stops the load before anything is sent", async () => {
  const node = fakeNode("a");
  await expect(
    clusterOf([node], engineWith({ "app:dev": { image: app } })).loadImages(["app:dev", "db"]),
  ).rejects.toThrow('image: "db" not present locally');
  expect(node.received).toEqual([]);
});
