import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { clusterOf } from "../measure/cluster.ts";
import { fromLab } from "../measure/programs.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

const [CREATE, MOUNT, NOTHING] = ["create, usable", "new mount, usable", "update with nothing to do"];

export const update: Scenario = {
  name: "update",
  description: "`update cluster` with a new mount on one node, against a create",
  comparisons: [
    { subject: MOUNT, baseline: CREATE, unit: "s", target: target("ratio", "<=", 0.8) },
    { subject: NOTHING, unit: "s", target: target("median", "<=", 1) },
  ],
  async run({ runs, attempt }) {
    const args = ["update", "cluster", "--config", configWithMount()];
    for (const cluster of runs.map(() => clusterOf("kindred"))) {
      await attempt([CREATE, MOUNT, NOTHING], async (note) => {
        note(CREATE, (await cluster.create()).usable);
        note(MOUNT, (await cluster.boot(() => cluster.cli(args))).usable);
        note(NOTHING, (await cluster.cli(args)).seconds);
      });
      await cluster.remove();
    }
  },
};

function configWithMount(): string {
  const directory = mkdtempSync(join(tmpdir(), "bench-"));
  const base = parse(readFileSync(fromLab("LAB_KIND_CONFIG"), "utf8")) as object;
  const nodes = [{ role: "control-plane", extraMounts: [{ hostPath: directory, containerPath: "/host" }] }];
  const path = join(directory, "config.yaml");
  writeFileSync(path, stringify({ ...base, nodes }));
  return path;
}
