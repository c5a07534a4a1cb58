import { isDeepStrictEqual } from "node:util";
import { execa } from "execa";
import { Data } from "./data.ts";
import { observe, restartEngine } from "./engine.ts";
import {
  ABSENT,
  CHECKPOINT,
  CLUSTER,
  type Command,
  COMMANDS,
  CONFIG_FILE,
  CREATE,
  CREATE_OLDER,
  DELETE,
  EDITED_FILE,
  FORGET_CHECKPOINT,
  IF_MISSING,
  MISTYPED_FILE,
  REPLACE,
  REWIND,
  SNAPSHOT,
  START,
  type State,
  STOP,
  updateTo,
  UPGRADE,
} from "./model.ts";
import type { Random } from "./random.ts";

const COMMAND_LIMIT_MS = 300_000;
const LOGS = "temp/soak-logs";
/** How often each kind of step comes, among those that suit the cluster's state. */
const WEIGHTS = {
  plain: 6,
  kill: 5,
  pair: 3,
  restart: 2,
  ifMissing: 2,
  prune: 2,
  rewind: 3,
  replace: 1,
  update: 3,
  mistype: 1,
  upgrade: 2,
};
type Kind = keyof typeof WEIGHTS;

interface Outcome {
  readonly failed: boolean;
  readonly stderr: string;
}

/** One cluster on one engine, and what it should be like. */
export class Soak {
  readonly #engine: string;
  readonly #random: Random;
  readonly #data: Data;
  #state = ABSENT;
  #transcript: string[] = [];
  /** Identifies the cluster that an object was last written to. */
  #written: string | undefined;
  /** Whether there has been no cluster yet, or a delete since then. */
  #mayBeNew = true;

  constructor(engine: string, random: Random) {
    this.#engine = engine;
    this.#random = random;
    this.#data = new Data(engine);
  }

  /** What the commands of the latest step printed. */
  get transcript(): string {
    return this.#transcript.join("\n");
  }

  /** Takes one random step, and resolves with what it was. */
  async step(): Promise<string> {
    this.#transcript = [];
    const kinds = (Object.keys(WEIGHTS) as Kind[]).filter((kind) => this.#suits(kind));
    const kind = this.#random.pick(kinds.flatMap((each) => Array<Kind>(WEIGHTS[each]).fill(each)));
    const suitable = COMMANDS.filter((command) => command.suits(this.#state));
    const [first, second] = [this.#random.pick(suitable), this.#random.pick(COMMANDS)];
    await {
      plain: () => this.#succeed(first),
      kill: () => this.#killAndRepeat(first),
      pair: () => this.#meet(first, second),
      restart: () => this.#restart(),
      ifMissing: () => this.#perhapsKilled(IF_MISSING),
      prune: () => this.#prune(),
      rewind: () => this.#saveAndGoBack(CHECKPOINT, REWIND).then(() => this.#succeed(FORGET_CHECKPOINT)),
      replace: () =>
        this.#saveAndGoBack(SNAPSHOT, REPLACE).then(() => execa("kindred", ["delete", "snapshot", "saved"])),
      update: () => this.#editAndRevert(),
      mistype: () => this.#mistype(),
      upgrade: () => this.#upgrade(),
    }[kind]();
    const commands = kind === "pair" ? [first, second] : kind === "plain" || kind === "kill" ? [first] : [];
    return `${kind} ${commands.map(({ args }) => args.slice(0, 2).join(" ")).join(" + ")}`.trim();
  }

  #suits(kind: Kind): boolean {
    if (kind === "ifMissing") return IF_MISSING.suits(this.#state);
    // nerdctl's prune removes the volumes too.
    if (kind === "prune") return STOP.suits(this.#state) && this.#engine !== "nerdctl";
    if (kind === "upgrade") return CREATE_OLDER.suits(this.#state);
    return !["rewind", "replace", "update", "mistype"].includes(kind) || REWIND.suits(this.#state);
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

  async #killAndRepeat(command: Command): Promise<void> {
    await this.#run(command, Math.ceil(this.#random.fraction() * command.ms));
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

  #perhapsKilled(command: Command): Promise<void> {
    return this.#random.pick([true, false]) ? this.#killAndRepeat(command) : this.#succeed(command);
  }

  async #prune(): Promise<void> {
    await this.#succeed(STOP);
    await execa(this.#engine, ["system", "prune", "--force"]);
    await this.#perhapsKilled(START);
  }

  async #editAndRevert(): Promise<void> {
    for (const file of [EDITED_FILE, CONFIG_FILE]) {
      await this.#perhapsKilled(updateTo(file, this.#state));
      await this.#data.checkEdits(file === EDITED_FILE);
    }
  }

  /** The update must fail with the API server's own complaint, also after a kill, and put the cluster back. */
  async #mistype(): Promise<void> {
    const command = updateTo(MISTYPED_FILE, this.#state);
    if (this.#random.pick([true, false]))
      await this.#run(command, Math.ceil(this.#random.fraction() * command.ms));
    const { failed, stderr } = await this.#run(command);
    if (!failed || !stderr.includes("no-such-flag")) throw new Error("a mistyped flag was not reported");
    await this.#expectOneOf([this.#state]);
  }

  async #upgrade(): Promise<void> {
    const version = async (): Promise<string> => (await execa("kubectl", ["get", "--raw=/version"])).stdout;
    await this.#succeed(CREATE_OLDER);
    const before = await version();
    await this.#perhapsKilled(UPGRADE);
    if ((await version()) === before) throw new Error("the API server has the version that it had");
  }

  /** The check after `save` writes new data, which `goBack` must undo. */
  async #saveAndGoBack(save: Command, goBack: Command): Promise<void> {
    const saved = this.#data.inCluster;
    await this.#succeed(save);
    this.#data.inCluster = saved;
    await this.#perhapsKilled(goBack);
  }

  async #run({ args }: Pick<Command, "args">, timeout = COMMAND_LIMIT_MS): Promise<Outcome> {
    if (args === DELETE.args) this.#mayBeNew = true;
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
    this.#data.checkHost();
    // Two workers come only from a repeat or a pair, and would slow every later step.
    if (found.workers > 1) return this.clear();
    if (found.cluster === "running") await this.#checkData();
  }

  /** What was written to a cluster must be there for as long as the cluster is. Each check writes anew. */
  async #checkData(): Promise<void> {
    const { stdout: cluster } = await execa("kubectl", [
      "get",
      "namespace",
      "default",
      "--output",
      "jsonpath={.metadata.uid}",
    ]);
    if (cluster === this.#written) await this.#data.checkCluster();
    else if (!this.#mayBeNew) throw new Error("the cluster lost its data");
    await this.#data.write();
    this.#written = cluster;
    this.#mayBeNew = false;
  }
}
