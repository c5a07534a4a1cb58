import { join } from "node:path";
import { chooseTests, dirtyingTests } from "./choose.ts";
import { Cluster } from "./cluster.ts";
import { findPrograms } from "./machine.ts";
import { readOptions } from "./options.ts";
import { count, type Result, Results } from "./results.ts";
import { Suite } from "./suite.ts";

const options = readOptions();
const results = new Results(options.results);
/** Keeps the logs of one run apart from those of another. */
const logs = join(options.results, new Date().toISOString().replace(/[-:]|\..*/g, ""));

// A signal ends the tests, and the cluster is then deleted. A second one ends this process at once.
const interruption = new AbortController();
for (const name of ["SIGINT", "SIGTERM"])
  process.once(name, () => interruption.abort(new Error("Interrupted.")));

function say(message: string): void {
  console.log(`[${Math.round(process.uptime())}s] ${message}`);
}

function fail(error: unknown): void {
  console.error(`ERROR: ${(error as Error).message}`);
  process.exitCode = 1;
}

/** Of the chosen tests, those that this run is for. */
function due(chosen: readonly string[]): string[] {
  const { resume, failed } = options;
  const isDue = ({ state }: Result): boolean =>
    (!resume && !failed) || (resume && state === "pending") || (failed && state === "failed");
  return results.of(chosen).flatMap((result) => (isDue(result) ? result.test : []));
}

async function dirty(suite: Suite, cluster: Cluster): Promise<void> {
  const tests = dirtyingTests(await suite.tests());
  const ended: Result[] = [];
  await suite.run(tests, {
    ...{ env: cluster.env, parallel: options.parallel, signal: interruption.signal },
    flags: ["--delete-namespace=false"],
    logs: `${logs}-dirtying`,
    onResult: (result) => ended.push(result),
  });
  if (count("passed", ended) < tests.length)
    throw new Error(`A test failed as it dirtied the cluster. See ${logs}-dirtying-parallel.log`);
}

async function runOnNewCluster(suite: Suite, tests: readonly string[]): Promise<void> {
  const cluster = new Cluster(options);
  try {
    say("Creating the cluster");
    await cluster.create();
    if (options.suite === "credential-provider") await cluster.providePrivateImage(await suite.images());
    if (options.after === "upgrade") {
      say("Upgrading the cluster");
      await cluster.upgrade();
    } else if (options.after) {
      say(`Dirtying the cluster, for a ${options.after}`);
      await cluster.dirtyAndPutBack(options.after, () => dirty(suite, cluster));
    }

    say(`Running ${tests.length} tests. Their results and logs go to ${options.results}`);
    let ended = 0;
    await suite.run(tests, {
      ...{ env: cluster.env, parallel: options.parallel, signal: interruption.signal, logs },
      onProgress(result) {
        results.add(result);
        say(`${++ended}/${tests.length} ${result.state} ${result.test}`);
      },
      onResult: (result) => results.add(result),
    });
  } catch (error) {
    fail(error);
  }
  if (!interruption.signal.aborted && results.of(tests).some(isUnresolved))
    await cluster.exportLogs(`${logs}-cluster`).catch(fail);
  await cluster.delete().catch(fail);
}

function isUnresolved({ state }: Result): boolean {
  return state === "failed" || state === "pending";
}

function summarize(chosen: readonly Result[]): void {
  for (const { test, state, reason = "" } of chosen) {
    if (state === "failed" || state === "skipped")
      console.log(`${state.toUpperCase()} ${test}\n    ${reason.split("\n", 1).join("")}`);
  }
  const pending = count("pending", chosen);
  if (pending > 0) console.log(`${pending} did not run. To run them, add --resume.`);
  console.log(
    (["passed", "failed", "skipped"] as const).map((state) => `${count(state, chosen)} ${state}`).join(", "),
  );
  if (chosen.some(isUnresolved)) process.exitCode = 1;
}

try {
  const suite = new Suite(await findPrograms());
  const chosen = chooseTests(await suite.tests(), options);
  const tests = due(chosen);
  // Otherwise a run that is killed would be resumed with the results of an older one.
  for (const test of tests) results.add({ test, state: "pending" });
  if (tests.length > 0) await runOnNewCluster(suite, tests);
  results.writeJUnit();
  summarize(results.of(chosen));
} catch (error) {
  fail(error);
}
