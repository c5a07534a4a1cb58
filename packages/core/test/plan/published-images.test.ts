import { expect, test } from "vitest";
import { fakeProvider } from "../../../provider-kit/src/testing/index.ts";
import { createKindred } from "../../src/index.ts";
import { DEFAULT_NODE_IMAGE } from "../../src/plan/config/defaults.ts";
import { PUBLISHED_IMAGES, withChosenImage } from "../../src/plan/published-images.ts";

const chosenImage = (options) => withChosenImage(options).image;
const imageOf = (kubernetesVersion) => chosenImage({ kubernetesVersion });
const V1_34 = "kindest/node:v1.34.11@sha256:44e222ee2132dab25ff87301682f89eb82c7880ea3a1bf543bfe9708fd08d67d";

test.each(["1.34", "v1.34", "1.34.11", "v1.34.11", " V1.34\r\n"])("%j is 1.34's newest image", (version) => {
  expect(imageOf(version)).toBe(V1_34);
});

test("a full version gets that very patch", () => {
  expect(imageOf("1.34.8")).toMatch(/^kindest\/node:v1\.34\.8@sha256:02722c2d/);
});

test("the table is sorted, starts at the default image, and has every supported minor", () => {
  const versions = [...PUBLISHED_IMAGES.keys()];
  expect(versions).toEqual(versions.toSorted((a, b) => b.localeCompare(a, "en", { numeric: true })));
  expect(imageOf(versions[0])).toBe(DEFAULT_NODE_IMAGE);
  for (let minor = 25; minor <= 37; minor++)
    expect(imageOf(`1.${minor}`)).toMatch(new RegExp(`:v1\\.${minor}\\.\\d+@sha256:[0-9a-f]{64}$`));
});

test.each([
  ["1.34.0", "v1.34.0"],
  ["1.99", "v1.99.0"],
  ["1.37.0-rc.1", "v1.37.0-rc.1"],
])("%s is refused with the known versions and the command that builds it", (version, full) => {
  expect(() => imageOf(version)).toThrow(
    expect.objectContaining({
      code: "UNKNOWN_VERSION",
      remedy: expect.stringMatching(new RegExp(`1\\.34\\.11, .*kindred build node-image ${full} `, "s")),
    }),
  );
});

test.each([
  [{ kubernetesVersion: "latest" }, "INVALID_VERSION"],
  [{ kubernetesVersion: "1.3" }, "UNSUPPORTED_VERSION"],
  [{ kubernetesVersion: "1.34", image: "mine:1" }, "INVALID_ARGUMENT"],
])("a create with %j is refused", async (options, code) => {
  const kindred = createKindred({ provider: fakeProvider() });
  await expect(kindred.create({ ...options, kubeconfig: false })).rejects.toMatchObject({ code });
});

test("a create asks the engine for that image", async () => {
  const creation = createKindred({ provider: fakeProvider() }).create({
    kubernetesVersion: "1.34",
    kubeconfig: false,
  });
  await expect(creation).rejects.toThrow("kindest/node:v1.34.11");
});

test("an empty version or image means none", () => {
  expect(chosenImage({ kubernetesVersion: "", image: "mine:1" })).toBe("mine:1");
  expect(chosenImage({ kubernetesVersion: "1.34", image: "" })).toBe(V1_34);
});
