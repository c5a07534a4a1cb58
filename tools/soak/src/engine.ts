import { spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { ABSENT, CLUSTER, CONTROL_PLANE, type State } from "./model.ts";

/** The lab's own daemons, as it starts them. */
const DAEMONS: Readonly<Record<string, readonly [string, ...string[]]>> = {
  docker: ["dockerd", "--containerd", "/run/containerd/containerd.sock"],
  podman: ["podman", "system", "service", "--time=0", "unix:///run/podman/podman.sock"],
  nerdctl: ["containerd"],
};
const RESTART_LIMIT_MS = 120_000;

export const ENGINES = Object.keys(DAEMONS);

async function output(program: string, ...args: readonly string[]): Promise<string[]> {
  return (await execa(program, args, { lines: true })).stdout.filter(Boolean).sort();
}

async function until(what: string, isSo: () => Promise<boolean>): Promise<void> {
  const deadline = performance.now() + RESTART_LIMIT_MS;
  while (!(await isSo())) {
    if (performance.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await sleep(200);
  }
}

export async function restartEngine(engine: string): Promise<void> {
  const [program, ...args] = DAEMONS[engine] ?? [""];
  // Nodes run a containerd too, but in PID namespaces of their own.
  const [pid = ""] = await output(
    "pgrep",
    "--ns",
    "1",
    "--nslist",
    "pid",
    "--exact",
    "--full",
    [program, ...args].join(" "),
  );
  process.kill(Number(pid));
  await until(
    `${program} to end`,
    async () => (await readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "")) === "",
  );
  spawn(program, args, { cwd: "/", detached: true, stdio: "ignore" }).unref();
  await until(`${program} to answer`, async () => !(await execa(engine, ["ps"], { reject: false })).failed);
}

/** What exists, by the engine's and kubectl's word alone. It rejects if they disagree, or anything is left over. */
export async function observe(engine: string): Promise<State> {
  const names = ["--format", "{{.Names}}"];
  const [all, running, volumes, networks, contexts] = await Promise.all([
    output(engine, "ps", "--all", ...names),
    output(engine, "ps", ...names),
    // The notes from which a container is made again are empty volumes.
    output(engine, "volume", "ls", "--quiet").then((all) =>
      all.filter((name) => !name.startsWith("kindred-note-")),
    ),
    output(engine, "network", "ls", "--format", "{{.Name}}"),
    output("kubectl", "config", "get-contexts", "--output", "name"),
  ]);
  const facts = JSON.stringify({ all, running, volumes, networks, contexts });
  const check = (isSo: boolean, fault: string): void => {
    if (!isSo) throw new Error(`${fault}: ${facts}`);
  };
  check(volumes.length === all.length, "not one volume for each node");
  check(contexts.includes(`kind-${CLUSTER}`) === all.length > 0, "the context and the cluster disagree");
  check(all.length > 0 || !networks.some((name) => name.startsWith("kindred-")), "a network is left");
  if (all.length === 0) return ABSENT;
  check(
    all.includes(CONTROL_PLANE) && [0, all.length].includes(running.length),
    "only part of the cluster is there",
  );
  if (running.length === 0) return { cluster: "stopped", workers: all.length - 1 };
  const nodes = await output(
    "kubectl",
    "get",
    "nodes",
    "--no-headers",
    "--output",
    "custom-columns=:metadata.name",
  );
  check(nodes.join() === all.join(), `the Nodes are ${nodes.join()}`);
  return { cluster: "running", workers: all.length - 1 };
}
