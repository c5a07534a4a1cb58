import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

const USAGE = `Usage: scripts/conformance [OPTION...]        See docs/contributing/conformance.md.

  --quick                  only a short list of the Conformance tests
  --suite NAME             conformance (the default), load-balancers or credential-provider
  --focus REGEXP           only the tests whose names match
  --part K/N               only the Kth of N parts
  --resume                 run those that have no result yet
  --failed                 run those that failed
  --after rewind|restore   first dirty the cluster, and put it back that way
  --after upgrade          create the cluster on the minor version before, and upgrade it
  --plain                  create the cluster with --plain
  --kind                   create the cluster with kind
  --parallel N             how many tests run at once (default: 8)
  --results DIRECTORY      where to keep the results, in the checkout (default: under temp/conformance)`;

const SUITES = ["conformance", "load-balancers", "credential-provider"] as const;
const PASTS = ["rewind", "restore", "upgrade"] as const;

export interface Options {
  readonly suite: (typeof SUITES)[number];
  readonly quick: boolean;
  readonly focus: RegExp;
  readonly part: { readonly number: number; readonly of: number };
  readonly resume: boolean;
  readonly failed: boolean;
  readonly after: (typeof PASTS)[number] | undefined;
  readonly creator: "kindred" | "plain" | "kind";
  readonly parallel: number;
  readonly results: string;
}

/** The options of this process. Bad ones end it. */
export function readOptions(): Options {
  try {
    return parseOptions(process.argv.slice(2));
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${USAGE}`);
    process.exit(2);
  }
}

export function parseOptions(args: string[]): Options {
  const text = { type: "string" } as const;
  const flag = { type: "boolean" } as const;
  const { values } = parseArgs({
    args,
    options: {
      ...{ suite: text, focus: text, part: text, after: text, parallel: text, results: text },
      ...{ quick: flag, resume: flag, failed: flag, plain: flag, kind: flag },
    },
  });
  const { quick = false, resume = false, failed = false, parallel = "8" } = values;
  const suite = oneOf("--suite", SUITES, values.suite ?? "conformance");
  const after = values.after === undefined ? undefined : oneOf("--after", PASTS, values.after);
  const creator = values.kind ? "kind" : values.plain ? "plain" : "kindred";

  if (!/^[1-9]\d*$/.test(parallel)) throw new Error("--parallel takes a whole number above 0.");
  if (quick && suite !== "conformance") throw new Error(`The suite ${suite} has no --quick.`);
  if (values.kind && (values.plain || after || suite !== "conformance"))
    throw new Error("--kind goes with none of --plain, --after and another --suite.");

  // Results from different kinds of cluster must not be counted together.
  const label = [quick ? "quick" : suite, creator, ...(after ? ["after", after] : [])].join("-");
  return {
    ...{ suite, quick, resume, failed, after, creator },
    focus: new RegExp(values.focus ?? ""),
    part: parsePart(values.part ?? "1/1"),
    parallel: Number(parallel),
    results: resolve(values.results ?? join("temp/conformance", label)),
  };
}

function oneOf<Choice extends string>(option: string, choices: readonly Choice[], value: string): Choice {
  const choice = choices.find((known) => known === value);
  if (!choice) throw new Error(`${option} takes one of ${choices.join(", ")}.`);
  return choice;
}

function parsePart(text: string): Options["part"] {
  const [number = 0, of = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (number < 1 || number > of) throw new Error("--part takes a part and the number of parts, as in 1/4.");
  return { number, of };
}
