// Drives e2e.test, Kubernetes' end-to-end tests, through ginkgo.
import { appendFileSync, existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { progressReader } from "./progress.ts";
import type { Result } from "./results.ts";

export interface Run {
  /** Names the cluster, in KUBECONFIG. */
  readonly env: Readonly<Record<string, string>>;
  readonly parallel: number;
  readonly flags?: readonly string[];
  /** The start of the path of each file of ginkgo's output. */
  readonly logs: string;
  readonly signal: AbortSignal;
  /** Called as soon as a test passes or fails. */
  readonly onProgress?: (result: Result) => void;
  /** Called later, with the duration and the reason, and also for a test that skipped itself. */
  readonly onResult: (result: Result) => void;
}

/** The parts of ginkgo's JSON report that are read. */
interface SpecReport {
  readonly ContainerHierarchyTexts: readonly string[] | null;
  readonly LeafNodeType: string;
  readonly LeafNodeText: string;
  readonly State: string;
  /** In nanoseconds. */
  readonly RunTime: number;
  readonly Failure?: { readonly Message: string };
}

export class Suite {
  readonly #ginkgo: string;
  readonly #e2e: string;

  constructor(directory: string) {
    this.#ginkgo = join(directory, "ginkgo");
    this.#e2e = join(directory, "e2e.test");
  }

  async tests(): Promise<string[]> {
    const { stdout } = await execa(this.#e2e, ["--list-tests"], { lines: true });
    return stdout.flatMap((line) => /^ +\S+:\d+: +(.+)$/.exec(line)?.[1] ?? []);
  }

  async images(): Promise<string[]> {
    return (await execa(this.#e2e, ["--list-images"], { lines: true })).stdout;
  }

  async run(tests: readonly string[], run: Run): Promise<void> {
    const serial = tests.filter((test) => /\[(Serial|Disruptive)\]/.test(test));
    const others = tests.filter((test) => !serial.includes(test));
    // Slow tests mostly wait. They get processes of their own, so that none is begun last and holds up the run.
    const slow = others.filter((test) => test.includes("[Slow]"));
    const rest = others.filter((test) => !slow.includes(test));

    const batches = [this.#runBatch("slow", slow, run), this.#runBatch("parallel", rest, run)];
    await Promise.allSettled(batches);
    await Promise.all(batches);
    await this.#runBatch("serial", serial, { ...run, parallel: 1 });
  }

  async #runBatch(name: string, tests: readonly string[], run: Run): Promise<void> {
    if (tests.length === 0) return;
    run.signal.throwIfAborted();
    const log = `${run.logs}-${name}.log`;
    const scratch = await mkdtemp(join(tmpdir(), "ginkgo-"));
    try {
      const args = [
        ...[
          `--procs=${Math.min(run.parallel, tests.length)}`,
          `--focus=${patternOf(tests)}`,
          "--timeout=24h",
        ],
        ...["-v", "--no-color", "--silence-skips", `--output-dir=${scratch}`, "--json-report=report.json"],
        // Only the first process counts the workers itself. The others would skip tests that need two.
        ...[this.#e2e, "--", "--provider=skeleton", "--num-nodes=2", "--disable-log-dump"],
        ...(run.flags ?? []),
      ];
      const options = { env: run.env, cancelSignal: run.signal, all: true, buffer: false, reject: false };
      // On a small machine, the tests' own processes would starve the cluster.
      const ginkgo = execa("nice", ["-n", "10", this.#ginkgo, ...args], options);
      const readProgress = progressReader(tests);
      for await (const line of ginkgo.iterable({ from: "all" })) {
        appendFileSync(log, `${line}\n`);
        const result = readProgress(line);
        if (result) run.onProgress?.(result);
      }
      const { failed } = await ginkgo;

      const results = await readReport(join(scratch, "report.json"));
      results.forEach(run.onResult);
      run.signal.throwIfAborted();
      if (failed && !results.some(({ state }) => state === "failed"))
        throw new Error(`The suite failed outside its tests. See ${log}`);
    } finally {
      await rm(scratch, { recursive: true });
    }
  }
}

/** Matches exactly these tests. ginkgo puts the suite's name before each. */
function patternOf(tests: readonly string[]): string {
  const escaped = tests.map((test) => test.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return `^Kubernetes e2e suite (?:${escaped.join("|")})$`;
}

async function readReport(file: string): Promise<Result[]> {
  if (!existsSync(file)) return [];
  const suites = JSON.parse(await readFile(file, "utf8")) as { SpecReports: SpecReport[] | null }[];
  return suites.flatMap(({ SpecReports }) => SpecReports ?? []).flatMap((spec) => resultOf(spec) ?? []);
}

function resultOf(spec: SpecReport): Result | undefined {
  const reason = spec.Failure?.Message;
  // A test that was not chosen, or not reached, is skipped without a reason.
  const didNotEnd = ["pending", "interrupted"].includes(spec.State) || (spec.State === "skipped" && !reason);
  if (spec.LeafNodeType !== "It" || didNotEnd) return undefined;
  return {
    test: [...(spec.ContainerHierarchyTexts ?? []), spec.LeafNodeText].join(" "),
    state: spec.State === "passed" || spec.State === "skipped" ? spec.State : "failed",
    seconds: Math.round(spec.RunTime / 1e8) / 10,
    ...(reason ? { reason } : {}),
  };
}
