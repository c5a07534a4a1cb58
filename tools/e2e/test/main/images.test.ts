import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { buildNote, busyboxLayer, imageNames, ociLayout, readNote } from "../../src/images.ts";
import { inLab, KINDRED_BIN, podman, program, scratchDirectory, useCluster } from "../../src/index.ts";

// These leave images in the engines, and run a registry on a fixed port.
describe.runIf(inLab)("loading images (in the lab only)", () => {
  const cluster = useCluster({ name: "images", args: ["--workers", "2"] });
  const docker = cluster.engine;
  const NODES = ["control-plane", "worker", "worker2"];
  const load = async (...args: string[]) => (await cluster.kindred(["load", "docker-image", ...args])).stderr;
  const loadArchive = (path: string) => cluster.kindred(["load", "image-archive", path], { reject: false });
  const bash = (script: string) =>
    program(
      "bash",
      "-o",
      "pipefail",
      "-c",
    )([script, process.execPath, KINDRED_BIN], {
      env: { ...cluster.env, KIND_CLUSTER_NAME: cluster.name },
    });

  test("a repeat sends nothing, a new tag only retags, and a rebuild sends its one new layer", async () => {
    await buildNote(docker, "app:dev", "first");
    await load("app:dev");
    expect(await load("app:dev")).toMatch(/^Image: .* already present on all nodes.$/);

    await docker(["tag", "app:dev", "app:kept"]);
    expect(await load("app:kept")).toMatch(/^Image: .* is now tagged on all nodes.$/);

    await buildNote(docker, "app:dev", "second");
    expect((await load("app:dev")).match(/Sent 1 layer \(\d KiB\)/g)).toHaveLength(3);
    const notes = await Promise.all([readNote(cluster, "app:kept"), readNote(cluster, "app:dev")]);
    expect(notes).toEqual(["first", "second"]);
  });

  test("two podman builds load into docker's nodes as two, under the names that were typed", async () => {
    await Promise.all([buildNote(podman, "one:dev", "one"), buildNote(podman, "two:dev", "two")]);
    await load("--from", "podman", "--nodes", `${cluster.name}-worker`, "one:dev", "two:dev");
    expect(await Promise.all([readNote(cluster, "one:dev"), readNote(cluster, "two:dev")])).toEqual([
      "one",
      "two",
    ]);
    expect(await imageNames(cluster, "worker2")).not.toContain("docker.io/library/one:dev");
  });

  test("a piped archive reaches all three nodes, by any name for the pipe", async () => {
    for (const tag of ["dash", "device", "fifo"]) await buildNote(docker, `piped:${tag}`, tag);
    await bash(`
      docker save piped:dash | "$0" "$1" load image-archive - &&
      docker save piped:device | gzip -1 | "$0" "$1" load image-archive /dev/stdin &&
      "$0" "$1" load image-archive <(docker save piped:fifo)`);
    const notes = NODES.map((node, index) =>
      readNote(cluster, `piped:${["dash", "device", "fifo"][index]}`, node),
    );
    expect(await Promise.all(notes)).toEqual(["dash", "device", "fifo"]);
    for (const node of NODES) {
      expect((await imageNames(cluster, node)).filter((name) => name.includes("/piped:"))).toHaveLength(3);
    }
  });

  test("an index that names a platform it lacks runs, by its tag and by its digest", async () => {
    const layout = await ociLayout("partial", await busyboxLayer(docker));
    const native = layout.addImage("amd64");
    const absent = {
      ...native,
      digest: `sha256:${"a".repeat(64)}`,
      platform: { os: "linux", architecture: "arm64" },
    };
    const index = layout.addIndex([absent, { ...native, platform: { os: "linux", architecture: "amd64" } }]);
    expect(await loadArchive(await layout.pack("example.test/partial:1", index))).toMatchObject({
      exitCode: 0,
      stderr: "",
    });
    const references = ["example.test/partial:1", `example.test/partial:1@${index.digest}`];
    expect(await Promise.all(references.map((image) => readNote(cluster, image)))).toEqual([
      "partial",
      "partial",
    ]);
  });

  test("a reference that is pinned to a registry's digest runs, and leaves no made-up name", async () => {
    await docker([
      "run",
      "--detach",
      "--name",
      "images-registry",
      "--publish",
      "127.0.0.1:5077:5000",
      "registry:2",
    ]);
    const tag = "localhost:5077/pinned:1";
    let pinned: string;
    try {
      await buildNote(docker, tag, "pinned");
      await program("curl")([
        "--retry",
        "30",
        "--retry-all-errors",
        "--retry-delay",
        "1",
        "http://127.0.0.1:5077/v2/",
      ]);
      pinned = `${tag}@${/sha256:\w{64}/.exec((await docker(["push", tag])).stdout)?.[0]}`;
    } finally {
      await docker(["rm", "--force", "--volumes", "images-registry"]);
    }
    await load(pinned);
    expect(await readNote(cluster, pinned)).toBe("pinned");
    expect((await imageNames(cluster)).filter((name) => name.includes("import-"))).toEqual([]);
  });

  test("a foreign architecture loads with a warning that names both", async () => {
    const layout = await ociLayout("foreign");
    const { exitCode, stderr } = await loadArchive(
      await layout.pack("example.test/foreign:1", layout.addImage("arm64")),
    );
    expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/linux\/arm64.*linux\/amd64/)]);
    expect(await imageNames(cluster)).toContain("example.test/foreign:1");
  });

  test("a damaged layer fails every time, and leaves no name", async () => {
    const layout = await ociLayout("");
    const archive = await layout.pack(
      "example.test/damaged:1",
      layout.addImage("amd64", Buffer.alloc(2048, "x")),
    );
    for (const attempt of [1, 2]) {
      expect(await loadArchive(archive), `attempt ${attempt}`).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining("could not import"),
      });
    }
    for (const node of NODES) expect(await imageNames(cluster, node)).not.toContain("example.test/damaged:1");
  });

  test("an archive that is cut short is refused, and loads once it is whole", async () => {
    const path = join(scratchDirectory(), "image.tar");
    await buildNote(docker, "cut:dev", "whole");
    await docker(["save", "--output", path, "cut:dev"]);
    const input = gzipSync(readFileSync(path), { level: 1 });
    const args = ["load", "image-archive", "-"];
    const refusal = await cluster.kindred(args, {
      input: input.subarray(0, input.length / 2),
      reject: false,
    });
    expect(refusal).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("is damaged") });
    expect(await imageNames(cluster)).not.toContain("docker.io/library/cut:dev");
    await cluster.kindred(args, { input });
    expect(await readNote(cluster, "cut:dev")).toBe("whole");
  });
});
