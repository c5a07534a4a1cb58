import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createKindred } from "@kindred/core";
import { expect, onTestFinished, test } from "vitest";
import { recipeOf } from "../src/recipe.ts";

const BOTH = ["empty", "prepared"];
const addon = (key, more) => ({
  key,
  schema: { "~standard": { validate: (value) => ({ value }) } },
  ...more,
});
const ADDONS = [addon("sample", { needs: () => ({ images: ["helper:1"] }) }), addon("ingress")];

function suite() {
  const directory = mkdtempSync(join(tmpdir(), "kindred-testing-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const ids = {};
  const provider = {
    info: async () => ({}),
    images: {
      inspect: async (name) => ids[name] && { id: ids[name] },
      pull: async (name) => void (ids[name] = "pulled"),
    },
  };
  const kindred = createKindred({ provider, addons: ADDONS });
  const made = {
    ids,
    run: "first",
    write(file, text = "") {
      mkdirSync(dirname(join(directory, file)), { recursive: true });
      writeFileSync(join(directory, file), text);
      return join(directory, file);
    },
    recipe: (options) => recipeOf(kindred, made.run, { addons: ADDONS, ...options }),
    /** The checkpoints that are no longer used after the change. */
    async lostBy(options, change) {
      const before = (await made.recipe(options)).checkpoints;
      change();
      const after = (await made.recipe(options)).checkpoints;
      return BOTH.filter((name) => after[name] !== before[name]);
    },
  };
  return made;
}

test("a new run does the set-up again, unless its inputs are listed and unchanged", async () => {
  const made = suite();
  const inputs = [dirname(made.write("deploy/a.yaml", "1"))];
  symlinkSync(inputs[0], join(inputs[0], "loop"), "junction");
  const options = { setup: () => 1, images: ["app"] };
  const newRun = () => (made.run += "+");
  expect(await made.lostBy(options, () => undefined)).toEqual([]);
  expect(await made.lostBy(options, newRun)).toEqual(["prepared"]);
  expect(await made.lostBy({}, newRun)).toEqual([]);
  options.inputs = inputs;
  expect(await made.lostBy(options, newRun)).toEqual([]);
  expect(await made.lostBy(options, () => made.write("deploy/a.yaml", "2"))).toEqual(["prepared"]);
  expect(await made.lostBy(options, () => (made.ids.app = "rebuilt"))).toEqual(["prepared"]);
  expect(await made.lostBy(options, () => (options.setup = () => 2))).toEqual(["prepared"]);
});

test("all that the config names counts by its contents or its ID", async () => {
  const made = suite();
  const files = [
    "deploy/a.yaml",
    "ca.pem",
    "app.tar",
    "plugin",
    "audit.yaml",
    "certs.d/hosts.toml",
    "data/db",
  ];
  const [manifest, ca, archive, plugin, policy, hosts, data] = files.map((file) => made.write(file));
  const extraMounts = [
    { hostPath: policy, containerPath: "/policy.yaml" },
    { hostPath: dirname(hosts), containerPath: "/etc/containerd/certs.d" },
    { hostPath: dirname(data), containerPath: "/data" },
  ];
  const options = {
    image: "node:1",
    config: { object: { nodes: [{ role: "control-plane", extraMounts }] } },
    extensions: {
      manifests: [dirname(manifest)],
      caCertificates: [ca],
      images: ["app:1", archive],
      sample: [{ path: plugin }],
    },
  };
  for (const file of [...files, "deploy/b.yaml"])
    expect(await made.lostBy(options, () => made.write(file, "2")), file).toEqual(
      file === "data/db" ? [] : BOTH,
    );
  for (const image of ["node:1", "app:1", "helper:1"])
    expect(await made.lostBy(options, () => (made.ids[image] = "rebuilt")), image).toEqual(BOTH);
});

test("an ingress gets free ports, but for those that the config sets", async () => {
  const { shape } = await suite().recipe({ extensions: { ingress: { httpsPort: 9443 } } });
  expect(shape.extensions).toEqual({ ingress: { httpPort: 0, httpsPort: 9443 } });
});
