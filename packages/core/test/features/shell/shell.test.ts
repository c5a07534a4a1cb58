import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import hangUp from "../../../src/features/shell/scripts/hang-up.sh";
import runCommand from "../../../src/features/shell/scripts/run-command.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";
import { intercepted, world } from "../../world/world.ts";

async function shellOver(exec, options) {
  const made = await world();
  await made.create();
  const engine = intercepted(made.provider, (name, [, command], proceed) =>
    name === "containers.exec" && command.argv[2] === runCommand ? exec() : proceed(),
  );
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  return { made, stderr, exit: made.libraryOver(engine).cluster.shell({ stdout, stderr, ...options }) };
}

test("errors arrive from a provider that cannot stream them", async () => {
  const { exit, stderr } = await shellOver(async () => ({ exitCode: 3, stdout: "", stderr: "oops" }));
  expect([await exit, String(stderr.read())]).toEqual([3, "oops"]);
});

test("a cancelled command is hung up on", async () => {
  const caller = new AbortController();
  const cancel = async () => {
    caller.abort(new Error("cancelled"));
    throw caller.signal.reason;
  };
  const { made, exit } = await shellOver(cancel, { signal: caller.signal });
  await expect(exit).rejects.toThrow("cancelled");
  expect(made.commands.at(-1)).toContain(hangUp);
});

onLinux.each([
  ["cat; echo err >&2; exit 3", { status: 3, stdout: "in", stderr: "err\n" }],
  ["kill -KILL $$", { status: 137, stdout: "", stderr: "" }],
])("`%s` gets its input, gives its own outputs and status, and leaves no file", (line, result) => {
  const node = scratchFolder();
  const options = { name: node.path("link"), input: "\nin" };
  expect(node.run(runCommand, ["sh", "-c", line], options)).toMatchObject(result);
  expect(readdirSync(node.root)).toEqual([]);
});

onLinux.for([
  ["ignores it", undefined],
  ["has lost its wrapper to a signal that the engine passed on", "SIGTERM"],
])("a hang-up ends a command that %s, and that command's children", async ([, passedOn]) => {
  const node = scratchFolder();
  const command = ["sh", "-c", "trap '' HUP; sleep 600 & echo started; wait"];
  // As an engine does, this gives it a session of its own.
  const child = spawn("bash", ["-c", runCommand, node.path("link"), ...command], { detached: true });
  onTestFinished(() => void (child.stdout.closed || process.kill(-child.pid, "SIGKILL")));
  child.stdin.end("\n");
  await once(child.stdout, "data");
  if (passedOn && child.kill(passedOn)) await once(child, "exit");
  node.run(hangUp, [], { name: node.path("link") });
  // The output stays open while any of them lives.
  await once(child, "close");
  expect(readdirSync(node.root)).toEqual([]);
});

onLinux("a command does not start after its hang-up", () => {
  const node = scratchFolder();
  node.run(hangUp, [], { name: node.path("link") });
  expect(node.run(runCommand, ["echo", "ran"], { name: node.path("link"), input: "\n" }).stdout).toBe("");
});
