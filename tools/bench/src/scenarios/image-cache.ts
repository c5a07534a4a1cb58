import { clusterOf, type Shape } from "../measure/cluster.ts";
import { run } from "../measure/programs.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

const FILLING = "kindred usable, filling the cache";
const CACHED = "kindred usable, with the cache";
const DISK = "kindred's volumes, with the cache";
const [KIND, KIND_DISK] = ["kind usable", "kind's volumes"];

interface Targets {
  readonly usableRatio: number;
  readonly megabytes?: number;
}

function cachedCreation(name: string, description: string, shape: Shape, targets: Targets): Scenario {
  const { usableRatio, megabytes } = targets;
  return {
    name,
    description,
    comparisons: [
      { subject: CACHED, baseline: KIND, unit: "s", target: target("ratio", "<=", usableRatio) },
      { subject: FILLING, unit: "s" },
      {
        subject: DISK,
        baseline: KIND_DISK,
        unit: "MB",
        ...(megabytes && { target: target("max", "<=", megabytes) }),
      },
    ],
    async run({ runs, attempt }) {
      const turns = [
        { tool: "kindred", args: ["--image-cache"], time: CACHED, disk: DISK },
        { tool: "kind", args: [], time: KIND, disk: KIND_DISK },
      ] as const;
      for (const first of runs.map(() => clusterOf("kindred", shape))) {
        await attempt([FILLING], async (note) => note(FILLING, (await first.create("--image-cache")).usable));
        await first.remove();
        for (const { tool, args, time, disk } of turns) {
          const cluster = clusterOf(tool, shape);
          await attempt([time, disk], async (note) => {
            note(time, (await cluster.create(...args)).usable);
            note(disk, await megabytesOfVolumes());
          });
          await cluster.remove();
        }
        await run(["kindred", "delete", "image-cache"]);
      }
    },
  };
}

/** The volumes that containers mount, so the cache counts once, and only for a cluster that uses it. */
async function megabytesOfVolumes(): Promise<number> {
  const words = async (...argv: [string, ...string[]]): Promise<string[]> =>
    (await run(argv)).stdout.trim().split(/\s+/);
  const names = await words("docker", "volume", "ls", "--quiet", "--filter=dangling=false");
  const folders = await words("docker", "volume", "inspect", "--format={{.Mountpoint}}", ...names);
  // du fails if a file goes while it counts, and prints the total all the same.
  const total = 'du --summarize --total --one-file-system --block-size=1 "$@" | tail -n 1';
  const [bytes] = await words("sh", "-c", total, "du", ...folders);
  return Number(bytes) / 1e6;
}

export const createCached = cachedCreation(
  "create-cached",
  "create one node on docker, with --image-cache",
  {},
  { usableRatio: 0.38 },
);

export const createThreeCached = cachedCreation(
  "create-three-cached",
  "create three nodes on docker, with --image-cache",
  { workers: 2 },
  { usableRatio: 0.42, megabytes: 1000 },
);
