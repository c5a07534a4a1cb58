import { resolve } from "node:path";
import { expect, test } from "vitest";
import { sharedImages } from "../../../src/kernel/images/copy-images.ts";
import { namesToRemove } from "../../../src/kernel/commands/images.ts";
import { resolveImageSource } from "../../../src/plan/image-sources.ts";
import { addonWith, WITH_ADDON, world } from "../../world/world.ts";

const id = `sha256:${"ab".repeat(32)}`;
const pinned = `docker.io/library/app@sha256:${"cd".repeat(32)}`;
const [dev, alias, old] = ["docker.io/library/app:dev", "localhost/app:dev", "docker.io/library/app:old"];

test.each([
  [["app:dev"], [dev, alias]],
  [["localhost/app:dev"], [alias]],
  [["app"], []],
  [["abab"], []],
  [
    ["app:dev", "app:old"],
    [dev, alias, old, pinned, id],
  ],
  [["abababababab"], [dev, alias, old, pinned, id]],
  [[pinned], [dev, alias, old, pinned, id]],
])("deleting %j removes %j", (references, names) => {
  expect(namesToRemove({ id, repoTags: [dev, alias, old], repoDigests: [pinned] }, references)).toEqual(
    names,
  );
});

test("a new node is given what all the others were loaded with, and it lacks", () => {
  const store = (images) => ({
    images: new Map(
      Object.entries(images).map(([name, { target = name, ...rest }]) => [
        name,
        { target, ids: new Set([target]), keepsLayers: true, unpacked: true, ...rest },
      ]),
    ),
  });
  const everywhere = {
    loaded: {},
    retagged: { target: "loaded" },
    pulled: { keepsLayers: false },
    unused: { unpacked: false },
    present: {},
    "sha256:1": { target: "present" },
    "sha256:2": { target: "loaded" },
    "registry.k8s.io/kube-apiserver:v1": {},
  };
  const donors = [
    store({ ...everywhere, here: {}, rebuilt: { target: "first" } }),
    store({ ...everywhere, rebuilt: { target: "second" } }),
  ];
  expect([...sharedImages(donors, store({ present: {} }))]).toEqual([["loaded", ["loaded", "retagged"]]]);
});

test.each([
  ["app:dev", "app:dev"],
  ["example.com/tools/tar:1.tar", "example.com/tools/tar:1.tar"],
  ["./more", resolve("more")],
  ["out/more.tar.gz", resolve("out/more.tar.gz")],
  ["App", undefined],
])("%s in `images` stands for %s", (source, resolved) => {
  expect(resolveImageSource(source)).toBe(resolved);
});

test.each([
  [{ images: ["./absent.tar"] }, "ARCHIVE_UNREADABLE"],
  [{ images: ["My App"] }, "INVALID_CONFIG"],
  [{ caCertificates: ["./absent.pem"] }, "INVALID_CERTIFICATE"],
])("%j is refused before any container exists", async (extensions, code) => {
  const made = await world();
  await expect(made.create({ extensions })).rejects.toMatchObject({ code });
  expect(made.events.filter(({ type }) => type === "step-started")).toEqual([]);
});

test("the images that a config needs are listed by where they are needed", async () => {
  const needs = () => ({ images: ["sent:1"], podImages: ["pulled:1"], engineImages: ["helper:1"] });
  const { kindred } = await world({ addons: [addonWith({ needs })] });
  const extensions = { ...WITH_ADDON.extensions, images: ["app:dev"] };
  expect(await kindred.neededImages({ image: "node:1", controlPlanes: 2, extensions })).toEqual({
    nodes: ["sent:1", "pulled:1", "app:dev"],
    engine: ["node:1", "docker.io/library/haproxy:3.0-alpine", "helper:1"],
  });
});
