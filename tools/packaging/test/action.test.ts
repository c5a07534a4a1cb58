import { writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { IMAGE_OF_KIND, PUBLISHED } from "../../../action/images.js";
import { PUBLISHED_IMAGES } from "../../../packages/core/src/plan/published-images.ts";
import { scratch } from "./installed.ts";
import { serveFiles } from "./release.ts";
import { startJob } from "./runner.ts";
import { postAfterFailure, standIn } from "./stand-ins.ts";

const root = scratch();
let site;
beforeAll(async () => void (site = await serveFiles(root)));
afterAll(() => site?.stop());

test("it knows the images that kindred knows", () => {
  expect(PUBLISHED).toEqual([...PUBLISHED_IMAGES].map(([version, digest]) => `${version}@sha256:${digest}`));
  expect(Object.values(IMAGE_OF_KIND)).toContain(PUBLISHED[0]);
});

describe("the pre step", () => {
  test.each([
    [{}, "v1.35.0@"],
    [{ version: "v0.22.0" }, "v1.29.2@"],
    [{ kubernetes_version: "1.31", config: "kind.yaml" }, "v1.31.14@"],
    [{ node_image: "kindest/node:v1.30.0" }, "v1.30.0\n"],
  ])("with %j pulls %s, and does not wait for that", async (inputs, tag) => {
    const docker = standIn(
      root,
      "docker",
      '[ "$1" = pull ] || exit 1\nwhile [ -e "$0" ] && [ ! -e "$0.done" ]; do sleep 0.1; done',
    );
    expect(await startJob(root, site, inputs, { PATH: docker.PATH }).pre()).toMatchObject({
      exitCode: 0,
      log: "",
    });
    await expect.poll(docker.calls, { timeout: 60_000 }).toContain(`\npull docker.io/kindest/node:${tag}`);
    writeFileSync(`${docker.path}.done`, "");
  });

  test.each([
    { pull_early: false },
    { install_only: true },
    { config: "kind.yaml" },
    { node_image: "built-by-the-job:1" },
    { version: "unknown" },
  ])("with %j leaves the engine alone", async (inputs) => {
    const docker = standIn(root, "docker", "exit 1");
    expect(await startJob(root, site, inputs, { PATH: docker.PATH }).pre()).toMatchObject({ exitCode: 0 });
    expect(docker.calls()).toBe("");
  });
});

test("a failed job uploads nothing unasked", async () => {
  const { exitCode, artifacts, calls } = await postAfterFailure(site, {});
  expect([exitCode, artifacts.size, calls]).toEqual([0, 0, expect.stringMatching(/^delete cluster .*\n$/)]);
});
