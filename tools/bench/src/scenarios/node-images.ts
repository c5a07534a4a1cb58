import { appendFileSync, copyFileSync } from "node:fs";
import { stringify } from "yaml";
import { clusterOf, flushDisk } from "../measure/cluster.ts";
import { checkLoaded, newImage } from "../measure/images.ts";
import { withPeakMemory } from "../measure/memory.ts";
import { fromLab, run } from "../measure/programs.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

const [BUILD, PEAK] = ["build from a tarball", "its peak"];

/** The real kind is no peer here: it fetches images from their registries, even if the engine has them. */
export const build: Scenario = {
  name: "build",
  description: "`build node-image` from the lab's server tarball, and its peak memory",
  comparisons: [
    { subject: BUILD, unit: "s" },
    { subject: PEAK, unit: "MB", target: target("max", "<", 150) },
  ],
  async run({ runs, attempt }) {
    for (const image of runs.map((number) => `bench.test/node:${number}`)) {
      await attempt([BUILD, PEAK], async (note) => {
        const flags = ["--base-image", fromLab("LAB_BASE_IMAGE"), "--image", image];
        await flushDisk();
        const { seconds, peak } = await withPeakMemory((options) =>
          run(["kindred", "build", "node-image", fromLab("LAB_SERVER_TARBALL"), ...flags], options),
        );
        note(BUILD, seconds);
        note(PEAK, peak);
        await run(["docker", "rmi", image]);
      });
    }
  },
};

const TAG = "bench.test/app:1";
const CONFIG = "/tmp/with-images.yaml";
const [TOGETHER, APART] = ["create with images", "create, then load"];

export const createWithImages: Scenario = {
  name: "create-images",
  description: "a create with a 200 MB image in `images`, against a create followed by a load",
  comparisons: [{ subject: TOGETHER, baseline: APART, unit: "s", target: target("ratio", "<=", 0.8) }],
  async run({ runs, attempt }) {
    const id = await newImage(TAG, 200);
    copyFileSync(fromLab("LAB_KIND_CONFIG"), CONFIG);
    appendFileSync(
      CONFIG,
      `---\n${stringify({ kind: "Extensions", apiVersion: "kindred/v1alpha1", images: [TAG] })}`,
    );
    const ways = {
      [TOGETHER]: [["create", "cluster", "--config", CONFIG]],
      [APART]: [
        ["create", "cluster", "--config", fromLab("LAB_KIND_CONFIG")],
        ["load", "docker-image", TAG],
      ],
    };
    const cluster = clusterOf("kindred");
    for (const [series, commands] of runs.flatMap(() => Object.entries(ways))) {
      await attempt([series], async (note) => {
        await flushDisk();
        let seconds = 0;
        for (const args of commands) seconds += (await cluster.cli(args)).seconds;
        await checkLoaded([cluster.controlPlane], TAG, id);
        note(series, seconds);
      });
      await cluster.remove();
    }
  },
};
