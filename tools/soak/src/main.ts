import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { ENGINES } from "./engine.ts";
import { Random } from "./random.ts";
import { Soak } from "./soak.ts";

const USAGE = `Usage: scripts/soak [--provider ${ENGINES.join("|")}] [--steps N] [--creates N] [--seed N]`;

function readOptions(): { provider: string; seed: string; steps: number; creates: number } {
  try {
    const text = { type: "string" } as const;
    const { values } = parseArgs({ options: { provider: text, seed: text, steps: text, creates: text } });
    const {
      provider = "docker",
      seed = String(randomInt(1e9)),
      creates = "0",
      steps = values.creates ? "0" : "100",
    } = values;
    if (!ENGINES.includes(provider)) throw new Error(`There is no engine "${provider}" in the lab.`);
    if (![steps, creates].every((count) => /^\d+$/.test(count)))
      throw new Error("A count is a whole number.");
    return { provider, seed, steps: Number(steps), creates: Number(creates) };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

const { provider, seed, steps, creates } = readOptions();
const soak = new Soak(provider, new Random(seed));
const seconds = (): string => `${Math.round(process.uptime())}s`;
try {
  console.log(`Seed ${seed}, on ${provider}`);
  for (let step = 1; step <= steps; step++)
    console.log(`${step}/${steps} ${await soak.step()} (${seconds()})`);
  await soak.clear();
  for (let create = 1; create <= creates; create++) {
    await soak.createAndDelete();
    console.log(`${create}/${creates} create (${seconds()})`);
  }
  console.log(`No fault in ${steps} steps and ${creates} creates on ${provider}, with seed ${seed}`);
} catch (error) {
  console.error(`${soak.transcript}\n\nFAULT: ${(error as Error).message}`);
  console.error(
    `To run the same steps again: scripts/soak --provider ${provider} --steps ${steps} --seed ${seed}`,
  );
  console.error(`The nodes' logs: ${await soak.exportLogs()}`);
  process.exitCode = 1;
}
