import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** A shell script, or a value to print as JSON. */
export type Answer = string | object;

export function scratchDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "kindred-test-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Puts a client on `PATH` that answers by how its arguments start. Any other call succeeds silently. */
export function stubClient(name: string, answers: Record<string, Answer>) {
  const directory = scratchDirectory();
  const cases = Object.entries(answers).map(([start, answer], index) => {
    if (typeof answer === "string") return `"${start}"*) ${answer} ;;`;
    writeFileSync(join(directory, `${index}.json`), JSON.stringify(answer));
    return `"${start}"*) cat "$HOME/${index}.json" ;;`;
  });
  const script = ["#!/bin/sh", `printf '%s\\n' "$*" >> "$HOME/calls"`, 'case "$*" in', ...cases, "esac"];
  writeFileSync(join(directory, name), script.join("\n"), { mode: 0o755 });
  const read = (file: string) =>
    existsSync(join(directory, file)) ? readFileSync(join(directory, file), "utf8") : "";
  return {
    env: { PATH: `${directory}:/usr/bin:/bin`, HOME: directory },
    /** A file that a script wrote in `$HOME`. */
    read,
    calls: () => read("calls").split("\n").filter(Boolean),
    /** The arguments of the last call of a command. */
    argsOf: (command: string) =>
      read("calls")
        .split("\n")
        .findLast((call) => call.startsWith(`${command} `))
        ?.split(" "),
  };
}

export function fixtures(testUrl: string) {
  return (name: string) => JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, testUrl), "utf8"));
}

export const MACHINE = {
  name: "node",
  image: "node:1",
  machine: true,
  restart: "once",
  mounts: [{ type: "volume", target: "/var" }],
} as const;

export const NODE_LABELS = { "io.x-k8s.kind.cluster": "kind", "io.x-k8s.kind.role": "control-plane" };
