import { run } from "../measure/programs.ts";
import { type QuickCommand, timeCommands } from "../measure/quick-commands.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

const DIRECTORY = "/tmp/executable";
const EXECUTABLE = `${DIRECTORY}/kindred`;

const COMMANDS: readonly QuickCommand[] = [
  { series: "node -e 0", argv: ["node", "-e", "0"], prints: "" },
  { series: "executable version", argv: [EXECUTABLE, "version"], prints: "kindred" },
  { series: "executable get clusters", argv: [EXECUTABLE, "get", "clusters", "-o", "json"], prints: "[]" },
  { series: "npm package get clusters", argv: ["kindred", "get", "clusters", "-o", "json"], prints: "[]" },
];

export const executable: Scenario = {
  name: "executable",
  description: "the single executable's start, against the Node.js inside it and against the npm package",
  runs: 20,
  comparisons: [
    { subject: "executable version", baseline: "node -e 0", unit: "ms", target: target("ratio", "<=", 2) },
    { subject: "executable get clusters", baseline: "npm package get clusters", unit: "ms" },
  ],
  async run(session) {
    await run(["scripts/executable", DIRECTORY], { env: { LAB_SKIP_BUILD: "1" } });
    await timeCommands(COMMANDS, session);
  },
};
