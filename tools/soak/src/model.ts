export const CLUSTER = "soak";
export const CONTROL_PLANE = `${CLUSTER}-control-plane`;
/** The lab gives each run an empty /tmp. */
export const CONFIG_FILE = "/tmp/soak/config.json";
/** The same cluster with another mount, label and feature gate. */
export const EDITED_FILE = "/tmp/soak/edited.json";
/** The same cluster with a flag that its API server does not know. */
export const MISTYPED_FILE = "/tmp/soak/mistyped.json";
const WORKER = `${CLUSTER}-worker`;

/** All that the commands can change. */
export interface State {
  readonly cluster: "absent" | "running" | "stopped";
  readonly workers: number;
}

export const ABSENT: State = { cluster: "absent", workers: 0 };

export interface Command {
  readonly args: readonly string[];
  /** About how long it takes. A kill comes at a random moment of that. */
  readonly ms: number;
  /** The state that it leads to, or `undefined` if it must be refused. */
  apply(state: State): State | undefined;
  /** Whether the soak would choose it by itself. In a pair, it may meet any state. */
  suits(state: State): boolean;
}

const isRunning = ({ cluster }: State): boolean => cluster === "running";
const exists = ({ cluster }: State): boolean => cluster !== "absent";

export const CREATE: Command = {
  args: ["create", "cluster", "--config", CONFIG_FILE, "--image", process.env.LAB_NODE_IMAGE ?? ""],
  ms: 9000,
  apply: (state) => (exists(state) ? undefined : { cluster: "running", workers: 0 }),
  suits: (state) => !exists(state),
};
export const DELETE: Command = { args: ["delete", "cluster"], ms: 1200, apply: () => ABSENT, suits: exists };
export const START: Command = {
  args: ["start", "cluster"],
  ms: 4000,
  apply: (state) => (exists(state) ? { ...state, cluster: "running" } : undefined),
  suits: exists,
};
export const STOP: Command = {
  args: ["stop", "cluster"],
  ms: 1500,
  apply: (state) => (exists(state) ? { ...state, cluster: "stopped" } : undefined),
  suits: exists,
};

// These take a step of their own, and never meet another command.
export const IF_MISSING: Command = {
  ...CREATE,
  args: [...CREATE.args, "--if-missing"],
  apply: (state) => ({ ...state, cluster: "running" }),
  // With a worker, the cluster is no longer what the config describes.
  suits: ({ workers }) => workers === 0,
};
export const CHECKPOINT = whileRunning(["create", "checkpoint", "saved"], 2000);
export const REWIND = whileRunning(["rewind", "cluster"], 2000);
export const FORGET_CHECKPOINT = whileRunning(["delete", "checkpoint", "saved"], 500);
export const SNAPSHOT = whileRunning(["create", "snapshot", "saved"], 9000);
export const REPLACE = whileRunning(["create", "cluster", "--from-snapshot", "saved", "--replace"], 12_000);

export const CREATE_OLDER: Command = {
  ...CREATE,
  args: [...CREATE.args.slice(0, -1), process.env.LAB_PREVIOUS_NODE_IMAGE ?? ""],
};
export const UPGRADE = whileRunning(
  ["upgrade", "cluster", "--image", process.env.LAB_NODE_IMAGE ?? ""],
  60_000,
);

/** It keeps the workers that there are. */
export function updateTo(file: string, { workers }: State): Command {
  return whileRunning(["update", "cluster", "--config", file, "--workers", String(workers)], 15_000);
}

function whileRunning(args: readonly string[], ms: number): Command {
  return { args, ms, apply: (state) => (isRunning(state) ? state : undefined), suits: isRunning };
}

export const COMMANDS: readonly Command[] = [
  CREATE,
  DELETE,
  START,
  STOP,
  {
    args: ["create", "node"],
    ms: 6000,
    apply: (state) => (isRunning(state) ? { ...state, workers: state.workers + 1 } : undefined),
    suits: (state) => isRunning(state) && state.workers === 0,
  },
  {
    args: ["delete", "node", WORKER, "--force"],
    ms: 1200,
    apply: (state) =>
      isRunning(state) && state.workers > 0 ? { ...state, workers: state.workers - 1 } : undefined,
    suits: (state) => isRunning(state) && state.workers === 1,
  },
  ...[0, 1].map((workers): Command => ({
    args: ["update", "cluster", "--workers", String(workers), "--force"],
    ms: workers === 0 ? 2000 : 7000,
    apply: (state) => (isRunning(state) ? { ...state, workers } : undefined),
    suits: (state) => isRunning(state) && state.workers !== workers,
  })),
  whileRunning(["load", "docker-image", process.env.LAB_BUSYBOX_IMAGE ?? ""], 800),
];
