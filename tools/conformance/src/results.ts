import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Result {
  readonly test: string;
  /** A test is pending from the start of a run that includes it, until it ends. */
  readonly state: "pending" | "passed" | "failed" | "skipped";
  readonly seconds?: number;
  /** Why it failed or was skipped. */
  readonly reason?: string;
}

/**
 * The results in one directory. They are only ever appended, a line each, so a killed run loses none, and parts can
 * share the directory. A test's last line counts.
 */
export class Results {
  readonly #directory: string;
  readonly #file: string;

  constructor(directory: string) {
    mkdirSync(directory, { recursive: true });
    this.#directory = directory;
    this.#file = join(directory, "results.jsonl");
  }

  add(result: Result): void {
    appendFileSync(this.#file, `${JSON.stringify(result)}\n`);
  }

  of(tests: readonly string[]): Result[] {
    const latest = this.#latest();
    return tests.map((test) => latest.get(test) ?? { test, state: "pending" });
  }

  /** Writes all that have ended to junit.xml, also those of earlier runs. */
  writeJUnit(): void {
    const results = [...this.#latest().values()].filter(({ state }) => state !== "pending");
    const counts = `tests="${results.length}" failures="${count("failed", results)}" skipped="${count("skipped", results)}"`;
    const lines = [
      `<?xml version="1.0" encoding="UTF-8"?>`,
      `<testsuite name="Kubernetes e2e suite" ${counts}>`,
      ...results.map(testCase),
      "</testsuite>\n",
    ];
    writeFileSync(join(this.#directory, "junit.xml"), lines.join("\n"));
  }

  #latest(): Map<string, Result> {
    const lines = existsSync(this.#file) ? readFileSync(this.#file, "utf8").split("\n").filter(Boolean) : [];
    return new Map(lines.map((line) => JSON.parse(line) as Result).map((result) => [result.test, result]));
  }
}

export function count(state: Result["state"], results: readonly Result[]): number {
  return results.filter((result) => result.state === state).length;
}

function testCase({ test, state, seconds = 0, reason = "" }: Result): string {
  const outcome =
    state === "passed"
      ? ""
      : `<${state === "failed" ? "failure" : "skipped"} message="${escapeXml(reason)}"/>`;
  return `  <testcase name="${escapeXml(test)}" classname="Kubernetes e2e suite" time="${seconds}">${outcome}</testcase>`;
}

/** XML has no way to write the other control characters, so they are dropped. */
function escapeXml(text: string): string {
  return text
    .replace(/[<>&"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/\p{Cc}/gu, "");
}
