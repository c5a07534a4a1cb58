import { clusterOf } from "../measure/cluster.ts";
import { fromLab } from "../measure/programs.ts";
import type { Scenario } from "../scenario.ts";

const [CREATE, UPGRADE] = ["create of the earlier version, usable", "upgrade, usable"];

export const upgrade: Scenario = {
  name: "upgrade",
  description: "`upgrade cluster` of one node to the next minor version, beside a create",
  lab: { LAB_UPGRADE: "1" },
  comparisons: [{ subject: UPGRADE, baseline: CREATE, unit: "s" }],
  async run({ runs, attempt }) {
    const args = ["upgrade", "cluster", "--image", fromLab("LAB_NODE_IMAGE")];
    for (const cluster of runs.map(() => clusterOf("kindred"))) {
      await attempt([CREATE, UPGRADE], async (note) => {
        note(CREATE, (await cluster.create("--image", fromLab("LAB_PREVIOUS_NODE_IMAGE"))).usable);
        note(UPGRADE, (await cluster.boot(() => cluster.cli(args))).usable);
      });
      await cluster.remove();
    }
  },
};
