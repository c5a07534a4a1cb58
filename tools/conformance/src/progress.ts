// ginkgo writes its report only when it ends, and e2e.test's --progress-report-url posts nothing about single tests.
// So until then, results are read from ginkgo's verbose output.
import type { Result } from "./results.ts";

const DELIMITER = "-".repeat(30);
const OUTCOME = /^• (?:\[(FAILED|TIMEDOUT|PANICKED)\] )?\[([\d.]+) seconds\]$/;
/** In the name of a failed test, this marks the part that failed. */
const MARK = /\[(?:It|(?:Just)?(?:Before|After)Each|DeferCleanup \(Each\))\] /;

/** Makes a function that takes each line of output in turn, and returns a result when one of the tests has ended. */
export function progressReader(tests: readonly string[]): (line: string) => Result | undefined {
  const longestFirst = tests.toSorted((a, b) => b.length - a.length);
  // Between two delimiters come a test's name and its outcome, in either order.
  let test: string | undefined;
  let outcome: RegExpExecArray | null = null;

  return (line) => {
    if (line !== DELIMITER) {
      const unmarked = line.replace(MARK, "");
      test ??= longestFirst.find((name) => unmarked.startsWith(name));
      outcome ??= OUTCOME.exec(line);
      return undefined;
    }
    let result: Result | undefined;
    if (test && outcome)
      result = { test, state: outcome[1] ? "failed" : "passed", seconds: Number(outcome[2]) };
    test = undefined;
    outcome = null;
    return result;
  };
}
