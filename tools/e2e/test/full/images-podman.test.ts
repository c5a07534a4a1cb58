import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildNote, readNote } from "../../src/images.ts";
import { docker, inLab, podman, scratchDirectory, useCluster } from "../../src/index.ts";
import { pathWithout } from "../../src/transports.ts";

describe.runIf(inLab)("loading images on podman (in the lab only)", () => {
  const cluster = useCluster({ name: "images-podman", provider: "podman" });
  const note = (image: string) => readNote(cluster, image, "control-plane");
  const load = async (...args: string[]) => (await cluster.kindred(["load", "docker-image", ...args])).stderr;

  test("with no docker on PATH, a build runs by its short name, and a rebuild sends one layer", async () => {
    const PATH = pathWithout("docker");
    const loadApp = async () =>
      (await cluster.kindred(["load", "docker-image", "app:dev"], { env: { PATH } })).stderr;
    await buildNote(podman, "app:dev", "first");
    await loadApp();
    expect(await loadApp()).toContain("already present");
    await buildNote(podman, "app:dev", "second");
    expect(await loadApp()).toContain("Sent 1 layer ");
    expect(await Promise.all([note("app:dev"), note("localhost/app:dev")])).toEqual(["second", "second"]);
  });

  test.each(["docker-archive", "oci-archive"])(
    "a build that was saved as a %s runs by its short name",
    async (format) => {
      const path = join(scratchDirectory(), "image");
      await buildNote(podman, `saved:${format}`, format);
      await podman(["save", "--format", format, "--output", path, `saved:${format}`]);
      await cluster.kindred(["load", "image-archive", path]);
      expect(await note(`saved:${format}`)).toBe(format);
    },
  );

  test("a reference that is pinned to a digest runs", async () => {
    await buildNote(podman, "example.test/pinned:1", "pinned");
    const { stdout: digest } = await podman([
      "image",
      "inspect",
      "--format",
      "{{.Digest}}",
      "example.test/pinned:1",
    ]);
    await load(`example.test/pinned:1@${digest}`);
    expect(await note(`example.test/pinned:1@${digest}`)).toBe("pinned");
  });

  test("a new tag is added under both of its names", async () => {
    await buildNote(podman, "tagged:old", "tagged");
    await load("tagged:old");
    await podman(["tag", "tagged:old", "tagged:new"]);
    expect(await load("tagged:new")).toContain("is now tagged");
    expect(await Promise.all([note("tagged:new"), note("localhost/tagged:new")])).toEqual([
      "tagged",
      "tagged",
    ]);
  });

  test("docker can be the source", async () => {
    await buildNote(docker, "elsewhere:dev", "docker");
    await load("--from", "docker", "elsewhere:dev");
    expect(await note("elsewhere:dev")).toBe("docker");
  });
});
