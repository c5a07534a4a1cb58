import { expect, test } from "vitest";
import { withLayersOf } from "../../../src/kernel/images/carry-over.ts";
import { withSharedLayers, withVarFiller } from "../../../src/kernel/images/linked-var.ts";

const ENTRYPOINT = ["/usr/local/bin/entrypoint", "/sbin/init"];
const NODE = { name: "node", image: "node:1", mounts: [{ type: "volume", target: "/var", empty: true }] };
const LAYERS = { volume: "cache", seed: "abc" };
const ENGINE = { rootless: false, capabilities: { leavesVolumesEmpty: true } };

async function fitted({
  spec = NODE,
  engine = ENGINE,
  image = { settings: { entrypoint: ENTRYPOINT, command: [] } },
}) {
  const context = { provider: { images: { inspect: async () => image } } };
  const { mounts, argv } = await withVarFiller(context, spec, engine);
  return { isEmpty: mounts[0].empty ?? false, runsAfterScript: argv?.slice(4) };
}

const mountedAt = (target) => ({
  ...NODE,
  mounts: [...NODE.mounts, { type: "bind", source: "/mine", target }],
});

test.for(["/data", "/various"])("a node with a mount at %s fills its own /var", async (target) => {
  expect(await fitted({ spec: mountedAt(target) })).toEqual({ isEmpty: true, runsAfterScript: ENTRYPOINT });
});

test.for([
  ["a rootless engine", { engine: { ...ENGINE, rootless: true } }],
  ["a provider without the capability", { engine: { ...ENGINE, capabilities: {} } }],
  ["a provider that reports no settings", { image: {} }],
  ["an image with another entrypoint", { image: { settings: { entrypoint: [], command: ["sh"] } } }],
])("with %s, the engine fills /var and the image starts as it is", async ([, given]) => {
  expect(await fitted(given)).toEqual({ isEmpty: false, runsAfterScript: undefined });
});

test.for(["/var", "/var/run/docker.sock", "/usr/../var/lib/"])(
  "with a mount at %s the engine fills /var, and the script runs for any older links",
  async (target) => {
    expect(await fitted({ spec: mountedAt(target) })).toEqual({
      isEmpty: false,
      runsAfterScript: ENTRYPOINT,
    });
  },
);

test("a node takes a seed also where the engine fills /var", async () => {
  const spec = withSharedLayers(NODE, LAYERS, { isNew: true });
  const engine = { ...ENGINE, capabilities: {} };
  expect(await fitted({ spec, engine })).toEqual({ isEmpty: false, runsAfterScript: ENTRYPOINT });
});

test("a successor on the same image keeps the shared layers, but takes no seed", () => {
  const former = withSharedLayers(NODE, LAYERS, { isNew: true });
  expect(withLayersOf(NODE, former)).toEqual({ ...former, env: {} });
  const moved = { ...NODE, image: "node:2" };
  expect(withLayersOf(moved, former)).toEqual(moved);
});
