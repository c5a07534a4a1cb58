import { tmpdir } from "node:os";
import { setImmediate as tick } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { KindredEvent } from "../../../src/index.ts";
import { digest, dockerArchive, hex, image, index, ociArchive, storedZstd, tar } from "./archives.ts";
import { clusterOf, fakeNode } from "./nodes.ts";

const APP = "docker.io/library/app:dev";
const app = image(["base", "code"]);
const arm = image(["arm base"], "linux/arm64");

async function load(
  archive: Parameters<ReturnType<typeof clusterOf>["loadImageArchive"]>[0],
  ...nodes: ReturnType<typeof fakeNode>[]
) {
  const events: KindredEvent[] = [];
  await clusterOf(nodes).loadImageArchive(archive, { onEvent: (event) => events.push(event) });
  return events.flatMap((event) => (event.type === "warning" ? [event.message] : []));
}

async function* inChunks(bytes: Buffer, size: number) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

describe("formats", () => {
  test("a stream reaches every node, however it is cut up or compressed", async () => {
    const archives = [await ociArchive({ [APP]: app }), await dockerArchive({ "app:dev": app })];
    const property = fc.asyncProperty(
      fc.constantFrom(...archives),
      fc.constantFrom((plain) => plain, gzipSync, storedZstd),
      fc.integer({ min: 1, max: 3000 }),
      async (archive, compress, size) => {
        const nodes = [fakeNode("a"), fakeNode("b"), fakeNode("c")];
        await load(inChunks(compress(archive), size), ...nodes);
        expect(nodes.map((node) => node.ids()[APP])).toEqual([app.id, app.id, app.id]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("an old docker archive loads, with a repeated layer as a link", async () => {
    const twice = image(["same", "same"]);
    const listing = [
      { Config: "c.json", RepoTags: ["app:dev"], Layers: ["one/layer.tar", "./two/layer.tar"] },
    ];
    const node = fakeNode("a");
    const files = {
      "two/layer.tar": { symlink: "../one/layer.tar" },
      "one/VERSION": "1.0",
      "one/layer.tar": "same",
    };
    await load(
      await tar({ ...files, "c.json": twice.config, "manifest.json": JSON.stringify(listing, undefined, 8) }),
      node,
    );
    expect(node.ids()).toEqual({ [APP]: twice.id });
    expect(node.received).toEqual([["same"]]);
  });

  test("a file that only looks as if it were named for its digest loads", async () => {
    const node = fakeNode("a");
    await load(await dockerArchive({ "app:dev": app }, (layer) => `${hex(`not ${layer}`)}.tar`), node);
    expect(node.ids()).toEqual({ [APP]: app.id });
  });

  test("an image stored under localhost/ also gets its short name, unless another has it", async () => {
    const [node, other] = [fakeNode("a"), image(["other"])];
    await load(await dockerArchive({ "localhost/app:dev": app, "localhost/db:1": app, "db:1": other }), node);
    expect(node.ids()).toMatchObject({
      [APP]: app.id,
      "localhost/app:dev": app.id,
      "docker.io/library/db:1": other.id,
    });
  });

  test("an image with only a tag gets its ID as its name, and a warning", async () => {
    const node = fakeNode("a");
    const warnings = await load(await ociArchive({ latest: app }, "org.opencontainers.image.ref.name"), node);
    expect(node.ids()).toEqual({ [app.id]: app.id });
    expect(warnings).toEqual([expect.stringContaining(app.id)]);
  });
});

describe("platforms", () => {
  test("an index loads though it names platforms that the archive lacks, and by its digest too", async () => {
    const [node, partial] = [fakeNode("a"), index([arm, app, image([], "unknown/unknown")], [app])];
    expect(await load(await ociArchive({ [APP]: partial }), node)).toEqual([]);
    expect(node.ids()).toEqual({ [APP]: app.id, [`docker.io/library/app@${partial.root.digest}`]: app.id });
  });

  test("each node gets the variant for its own architecture", async () => {
    const nodes = [fakeNode("a"), fakeNode("b", { machine: "aarch64" })];
    await load(await ociArchive({ [APP]: index([arm, app]) }), ...nodes);
    expect(nodes.map((node) => node.ids()[APP])).toEqual([app.id, arm.id]);
  });

  test("a foreign architecture loads with one warning that names both, every time", async () => {
    const [nodes, archive] = [
      [fakeNode("a"), fakeNode("b")],
      await ociArchive({ [APP]: index([app, arm], [arm]) }),
    ];
    for (const attempt of [1, 2]) {
      expect(await load(archive, ...nodes), `attempt ${attempt}`).toEqual([
        expect.stringMatching(/linux\/arm64.*linux\/amd64/),
      ]);
    }
  });

  test.each(["wasip1/wasm", "wasi/wasm32", "/amd64"])(
    "an image for %s loads, with no warning",
    async (platform) => {
      const [node, module] = [fakeNode("a"), image(["module"], platform)];
      expect(await load(await ociArchive({ [APP]: module }), node)).toEqual([]);
      expect(node.ids()[APP]).toBe(module.id);
    },
  );

  test("another operating system is refused, naming both platforms", async () => {
    const node = fakeNode("a");
    await expect(load(await ociArchive({ [APP]: image(["c"], "windows/amd64") }), node)).rejects.toThrow(
      /windows\/amd64.*linux\/amd64/,
    );
    expect(node.ids()).toEqual({});
  });
});

describe("layers", () => {
  test("each node is sent only what it lacks", async () => {
    const [warm, cold] = [fakeNode("warm"), fakeNode("cold")];
    await load(await dockerArchive({ "app:dev": app }), warm);
    await load(await dockerArchive({ "app:dev": image(["base", "new code"]) }), warm, cold);
    expect([warm.received.at(-1), cold.received.at(-1)]).toEqual([["new code"], ["base", "new code"]]);
  });

  test("a layer that was discarded after unpacking is sent again", async () => {
    const node = fakeNode("a");
    await load(await ociArchive({ [APP]: app }), node);
    node.content.delete(digest("base"));
    await load(await ociArchive({ [APP]: image(["base", "new code"]) }), node);
    expect(node.received.at(-1)).toEqual(["base", "new code"]);
  });

  test("a layer that no image holds is sent again, since it may be collected", async () => {
    const node = fakeNode("a");
    node.content.set(digest("base"), "base");
    await load(await ociArchive({ [APP]: app }), node);
    expect(node.received).toEqual([["base", "code"]]);
  });

  test("the source is read no faster than the slowest node takes it", async () => {
    const archive = await ociArchive({ [APP]: image(["x".repeat(16 * 2 ** 20)]) });
    const [fast, slow] = [fakeNode("fast"), fakeNode("slow")];
    let open = () => {};
    slow.gate = new Promise((resolve) => (open = resolve));
    let read = 0;
    async function* counted() {
      for await (const chunk of inChunks(archive, 2 ** 16)) {
        read += chunk.length;
        yield chunk;
      }
    }
    const loading = load(counted(), fast, slow);
    for (let turn = 0; turn < 1000; turn++) await tick();
    expect(read).toBeGreaterThan(0);
    expect(read).toBeLessThan(2 ** 20);
    open();
    await loading;
    expect(Object.keys(slow.ids())).toContain(APP);
  });
});

describe("containerd's settings", () => {
  const v2 = (name: string) => `[plugins."io.containerd.grpc.v1.cri".containerd]\nsnapshotter = "${name}"\n`;
  const v3 = (name: string) => `[plugins."io.containerd.cri.v1.images"]\nsnapshotter = "${name}"\n`;

  test.each([
    [`version = 2\n${v2("native")}${v3("zfs")}`, "native"],
    [`version = 3\n${v2("zfs")}${v3("fuse-overlayfs")}`, "fuse-overlayfs"],
    [`version = 4\n${v3("overlayfs")}`, "overlayfs"],
    [`version = 9\n${v2("native")}`, "native"],
    [`version = 9\nlimit = 9223372036854775807\n${v3("")}`, "overlayfs"],
  ])("images are unpacked for the snapshotter that pods use (%#)", async (containerdConfig, snapshotter) => {
    const node = fakeNode("a", { containerdConfig });
    await load(await ociArchive({ [APP]: app }), node);
    expect(node.importArgv).toContain(`--snapshotter=${snapshotter}`);
  });

  test("a config with no snapshotter in a known place is refused, naming its version", async () => {
    const node = fakeNode("a", { containerdConfig: "version = 9\n" });
    await expect(load(await ociArchive({ [APP]: app }), node)).rejects.toThrow("version 9");
  });

  test("an old ctr is not given a flag that it lacks", async () => {
    const node = fakeNode("a", { help: "   --base-name value" });
    await load(await ociArchive({ [APP]: app }), node);
    expect(node.importArgv).not.toContain("--local");
  });
});

describe("failures", () => {
  test("an archive that is cut off anywhere names no image", async () => {
    const archive = await dockerArchive({ "app:dev": app });
    const property = fc.asyncProperty(fc.nat(archive.lastIndexOf("]")), async (length) => {
      const node = fakeNode("a");
      await expect(load(archive.subarray(0, length), node)).rejects.toMatchObject({
        code: "INVALID_ARCHIVE",
      });
      expect(node.ids()).toEqual({});
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test.each([
    ["text", async () => Buffer.from("hello\n".repeat(500)), "no tar file"],
    ["a file system", () => tar({ "etc/passwd": "root" }), "neither an index.json nor a manifest.json"],
    ["xz", async () => Buffer.from("fd377a585a000000", "hex"), "compressed with xz"],
    ["broken zstd", async () => Buffer.from("28b52ffd0038ffffff00", "hex"), "damaged"],
    [
      "zstd that is cut short",
      async () => storedZstd(await ociArchive({ [APP]: app })).subarray(0, 900),
      "damaged",
    ],
    ["broken gzip", async () => gzipSync(await ociArchive({ [APP]: app })).subarray(0, 200), "damaged"],
    [
      "no platform's files",
      () => ociArchive({ [APP]: index([app], []) }),
      `lacks some files of "${APP}" for linux/amd64`,
    ],
  ])("%s is refused with the reason", async (_, make, reason) => {
    await expect(load(await make(), fakeNode("a"))).rejects.toThrow(reason);
  });

  test("a missing file and a directory are refused", async () => {
    await expect(load("/no/such.tar", fakeNode("a"))).rejects.toThrow("no such file");
    await expect(load(tmpdir(), fakeNode("a"))).rejects.toThrow("it is a directory");
  });

  test("the source's own failure is passed on", async () => {
    const archive = await ociArchive({ [APP]: app });
    async function* failing() {
      yield archive.subarray(0, 514);
      throw new Error("the engine went away");
    }
    await expect(load(failing(), fakeNode("a"))).rejects.toThrow(/^the engine went away$/);
  });

  test("a failed unpacking names the node and leaves no name behind", async () => {
    const node = fakeNode("full");
    node.unpackError = "ctr: no space left on device";
    await expect(load(await ociArchive({ [APP]: app }), node)).rejects.toThrow(/"full".*no space left/);
    expect(node.ids()).toEqual({});
  });

  test("cancelling ends a load whose source has stalled", async () => {
    const controller = new AbortController();
    async function* stalled() {
      yield Buffer.alloc(1);
      controller.abort(new Error("cancelled"));
      await new Promise(() => {});
    }
    await expect(
      clusterOf([fakeNode("a")]).loadImageArchive(stalled(), { signal: controller.signal }),
    ).rejects.toThrow("cancelled");
  });

  test("only the chosen nodes are loaded, and they must exist and run", async () => {
    const [a, b, archive] = [
      fakeNode("a"),
      fakeNode("b", { running: false }),
      await ociArchive({ [APP]: app }),
    ];
    const cluster = clusterOf([a, b]);
    await expect(cluster.loadImageArchive(archive, { nodes: ["c"] })).rejects.toThrow('unknown node: "c"');
    await expect(cluster.loadImageArchive(archive)).rejects.toMatchObject({ code: "NOT_RUNNING" });
    await cluster.loadImageArchive(archive, { nodes: ["a"] });
    expect([a.ids()[APP], b.ids()[APP]]).toEqual([app.id, undefined]);
  });
});
