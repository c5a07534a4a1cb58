import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { onTestFinished, test } from "vitest";

/** The scripts run only in Linux containers, and use its tools. */
export const onLinux = test.runIf(process.platform === "linux");

/** A temporary folder with these files, for a script to work on. Those in bin/ stand in for programs. */
export function scratchFolder(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "kindred-script-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const path = (name) => join(root, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content, { mode: name.startsWith("bin/") ? 0o755 : 0o644 });
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  return {
    root,
    path,
    write,
    exists: (name) => existsSync(path(name)),
    read: (name) => readFileSync(path(name), "utf8"),
    /** Runs a script's text with the shell of its first line, as a node does. */
    run(script, args = [], { input = "", name = "script" } = {}) {
      const env = { ...process.env, KINDRED_ROOT: root, PATH: path("bin") + delimiter + process.env.PATH };
      const shell = script.slice("#!".length, script.indexOf("\n"));
      return spawnSync(shell, ["-c", script, name, ...args], { cwd: root, env, input, encoding: "utf8" });
    },
  };
}
