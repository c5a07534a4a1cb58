import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { onTestFinished } from "vitest";
import { run } from "../src/run.ts";

export function sink(properties = {}) {
  return {
    ...properties,
    text: "",
    write(text) {
      this.text += text;
    },
  };
}

export function hostFor(args, { stdin = "", ...overrides } = {}) {
  return {
    launcher: "/bin/kindred",
    args: typeof args === "string" ? args.split(" ").filter(Boolean) : args,
    env: {},
    stdin: () => Readable.from([Buffer.from(stdin)]),
    stdout: sink(),
    stderr: sink(),
    signal: new AbortController().signal,
    ...overrides,
  };
}

/** Runs a command line in this process. */
export async function kindred(args, overrides = {}) {
  const host = hostFor(args, overrides);
  const status = await run(host);
  return { status, stdout: host.stdout.text, stderr: host.stderr.text };
}

export function temporaryDirectory() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "kindred-cli-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
