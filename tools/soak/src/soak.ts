import { isDeepStrictEqual } from "node:util";
import { execa } from "execa";
import { observe, restartEngine } from "./engine.ts";
import { ABSENT, CLUSTER, type Command, COMMANDS, CREATE, DELETE, START, type State, STOP } from "./model.ts";
import type { Random } from "./random.ts";

const COMMAND_LIMIT_MS = 300_000;
const LOGS = "temp/soak-logs";
const KINDS = [
  "plain",
  "plain",
  "plain",
  "plain",
  "kill",
  "kill",
  "kill",
  "pair",
  "pair",
  "restart",
] as const;

interface Outcome {
  readonly failed: boolean;
  readonly stderr: string;
}

/** One cluster on one engine, and what it should be like. */
export class Soak {
  readonly #engine: string;
  readonly #random: Random;
  #state = ABSENT;
  #transcript: string[] = [];
  /** Identifies the cluster that an object was last written to. */
  #written: string | undefined;

  constructor(engine: string, random: Random) {
    this.#engine = engine;
    this.#random = random;
  }

  /** What the commands of the latest step printed. */
  get transcript(): string {
    return this.#transcript.join("\n");
  }

  /** Takes one random step, and resolves with what it was. */
  async step(): Promise<string> {
    this.#transcript = [];
    const kind = this.#random.pick(KINDS);
    const suitable = COMMANDS.filter((command) => command.suits(this.#state));
    const [first, second] = [this.#random.pick(suitable), this.#random.pick(COMMANDS)];
    const killAtMs = Math.ceil(this.#random.fraction() * first.ms);
    if (kind === "plain") await this.#succeed(first);
    else if (kind === "kill") await this.#killAndRepeat(first, killAtMs);
    else if (kind === "pair") await this.#meet(first, second);
    else await this.#restart();
    const commands = { plain: [first], kill: [first], pair: [first, second], restart: [] }[kind];
    return `${kind}: ${commands.map(({ args }) => args.slice(0, 2).join(" ")).join(" + ")}`;
  }

  async createAndDelete(): Promise<void> {
    this.#transcript = [];
    await this.#succeed({ ...CREATE, args: [...CREATE.args, "--ready"] });
    await this.#succeed(DELETE);
  }

  clear(): Promise<void> {
    return this.#succeed(DELETE);
  }

  /** The lab's engines end with the soak. Resolves with where the logs are, or why there are none. */
  async exportLogs(): Promise<string> {
    const { failed, stderr } = await this.#run({ args: ["export", "logs", LOGS] });
    return failed ? stderr : LOGS;
  }

  async #succeed(command: Command): Promise<void> {
    if ((await this.#run(command)).failed) throw new Error("a command failed");
    await this.#expectOneOf([command.apply(this.#state)]);
  }

  async #killAndRepeat(command: Command, killAtMs: number): Promise<void> {
    await this.#run(command, killAtMs);
    const { failed } = await this.#run(command);
    const once = command.apply(this.#state);
    // The killed one may have got to its end. The repeat is then refused, or does the work a second time.
    const twice = once && command.apply(once);
    await this.#expectOneOf(failed ? [twice ? undefined : once] : [once, twice]);
  }

  /** The result must be that of one order or the other. Only a delete may make a command fail besides. */
  async #meet(first: Command, second: Command): Promise<void> {
    const outcomes = await Promise.all(
      [first, second].map(async (command) => ({ command, ...(await this.#run(command)) })),
    );
    const endOf = (order: typeof outcomes): State | undefined => {
      let state = this.#state;
      for (const { command, failed, stderr } of order) {
        const next = command.apply(state);
        if (failed && /is being deleted by|is busy with/.test(stderr)) continue;
        if (failed === (next !== undefined)) return undefined;
        state = next ?? state;
      }
      return state;
    };
    await this.#expectOneOf([endOf(outcomes), endOf(outcomes.toReversed())]);
  }

  /** Nodes may or may not outlive their engine. Either way, one command must bring the cluster back. */
  async #restart(): Promise<void> {
    await restartEngine(this.#engine);
    await this.#succeed({ absent: DELETE, running: START, stopped: STOP }[this.#state.cluster]);
  }

  async #run({ args }: Pick<Command, "args">, timeout = COMMAND_LIMIT_MS): Promise<Outcome> {
    const line = [...args, "--name", CLUSTER, "--provider", this.#engine];
    const { failed, stderr, timedOut } = await execa("kindred", line, {
      reject: false,
      timeout,
      killSignal: "SIGKILL",
    });
    this.#transcript.push(
      `$ kindred ${line.join(" ")}`,
      stderr,
      ...(timedOut ? [`(killed after ${timeout} ms)`] : []),
    );
    if (/^\s+at .*:\d+/m.test(stderr)) throw new Error("a command printed a stack trace");
    return { failed, stderr };
  }

  async #expectOneOf(allowed: readonly (State | undefined)[]): Promise<void> {
    const found = await observe(this.#engine);
    if (!allowed.some((state) => isDeepStrictEqual(state, found))) {
      throw new Error(
        `from ${JSON.stringify(this.#state)}, expected one of ${JSON.stringify(allowed)} and found ${JSON.stringify(found)}`,
      );
    }
    this.#state = found;
    // Two workers come only from a repeat or a pair, and would slow every later step.
    if (found.workers > 1) return this.clear();
    if (found.cluster === "running") await this.#checkData();
  }

  /** An object that was written to a cluster must be there for as long as the cluster is. */
  async #checkData(): Promise<void> {
    const { stdout: cluster } = await execa("kubectl", [
      "get",
      "namespace",
      "default",
      "--output",
      "jsonpath={.metadata.uid}",
    ]);
    const verb = cluster === this.#written ? "get" : "create";
    if (
      verb === "create" &&
      this.#written !== undefined &&
      !this.transcript.includes("$ kindred create cluster")
    )
      throw new Error("the cluster lost its data");
    await execa("kubectl", [verb, "configmap", "precious"]);
    this.#written = cluster;
  }
}
