// Drives e2e.test, Kubernetes' end-to-end tests, through ginkgo.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { execa } from "execa";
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
  /** Called later, with the duration and the reason, and also for a test that skipped itself or timed out. */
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
    const server = await listenForProgress(run.onProgress);
    try {
      const args = [
        ...[`--procs=${Math.min(run.parallel, tests.length)}`, `--focus=${patternOf(tests)}`],
        ...[
          "--timeout=24h",
          "--no-color",
          "--silence-skips",
          `--output-dir=${scratch}`,
          "--json-report=report.json",
        ],
        ...[this.#e2e, "--", "--provider=skeleton", "--disable-log-dump", ...(run.flags ?? [])],
        `--progress-report-url=http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      ];
      const output = { file: log, append: true };
      const { failed } = await execa(this.#ginkgo, args, {
        ...{ env: run.env, stdout: output, stderr: output, buffer: false, reject: false },
        cancelSignal: run.signal,
      });

      const results = await readReport(join(scratch, "report.json"));
      results.forEach(run.onResult);
      run.signal.throwIfAborted();
      if (failed && !results.some(({ state }) => state === "failed"))
        throw new Error(`The suite failed outside its tests. See ${log}`);
    } finally {
      server.close();
      await rm(scratch, { recursive: true });
    }
  }
}

/** Matches exactly these tests. ginkgo puts the suite's name before each. */
export function patternOf(tests: readonly string[]): string {
  const escaped = tests.map((test) => test.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return `^Kubernetes e2e suite (?:${escaped.join("|")})$`;
}

/** ginkgo writes its report only at the end, but e2e.test posts a message after each test. */
async function listenForProgress(onProgress: Run["onProgress"]): Promise<Server> {
  const server = createServer((request, response) => {
    json(request).then(
      (body) => {
        const [, word, test] = /^(PASSED|FAILED) (.+)$/.exec((body as { msg: string }).msg) ?? [];
        if (test) onProgress?.({ test, state: word === "PASSED" ? "passed" : "failed" });
        response.end();
      },
      // A process can end while it posts. The report has that result too.
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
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
