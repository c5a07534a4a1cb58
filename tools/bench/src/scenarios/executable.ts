import { run, type Argv } from "../measure/programs.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

const DIRECTORY = "/tmp/executable";
const EXECUTABLE = `${DIRECTORY}/kindred`;

const COMMANDS: readonly { series: string; argv: Argv; prints: string }[] = [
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
  async run({ runs, attempt }) {
    await run(["scripts/executable", DIRECTORY], { env: { LAB_SKIP_BUILD: "1" } });
    // Once unmeasured, so that no sample includes reading a program from disk.
    for (const { argv } of COMMANDS) await run(argv);
    for (const { series, argv, prints } of runs.flatMap(() => COMMANDS)) {
      await attempt([series], async (note) => {
        const { stdout, seconds } = await run(argv);
        if (!stdout.includes(prints)) throw new Error(`${series} did not print "${prints}"`);
        note(series, seconds * 1000);
      });
    }
  },
};
