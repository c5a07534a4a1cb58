import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { ExecMultiplexer } from "../../../src/kernel/node/exec-multiplexer.ts";

const multiplexers = [];
afterEach(() => Promise.all(multiplexers.splice(0).map((multiplexer) => multiplexer.close())));

/** An engine whose execs are this machine's own processes. */
function localMultiplexer() {
  const processes = [];
  const direct = async ({ argv, stdin = "", stdout }, { signal }) => {
    const child = spawn(argv[0], argv.slice(1), { detached: true });
    processes.push(child);
    const kill = () => child.stdout.closed || process.kill(-child.pid, "SIGKILL");
    signal?.addEventListener("abort", kill);
    child.stdin.on("error", () => undefined);
    if (typeof stdin === "string") child.stdin.end(stdin);
    else stdin.pipe(child.stdin);
    if (stdout) child.stdout.pipe(stdout);
    const [out, err, [code]] = await Promise.all([
      stdout ? "" : text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { exitCode: code ?? 137, stdout: out, stderr: err };
  };
  const multiplexer = new ExecMultiplexer();
  multiplexers.push(multiplexer);
  return { multiplexer, processes, exec: (command, options) => multiplexer.exec(direct, command, options) };
}

async function listening() {
  const local = localMultiplexer();
  await local.exec({ argv: ["true"] }, {});
  await vi.waitUntil(() => local.multiplexer.isListening, { timeout: 30_000 });
  return local;
}

// The node's side needs Linux's flock and base64, so other systems skip these.
const onLinux = test.runIf(process.platform === "linux");

onLinux("arguments and input arrive as they were given, with no further exec", async () => {
  const { exec, processes } = await listening();
  const word = fc.oneof(
    fc.string({ unit: "grapheme" }).filter((value) => !value.includes("\0")),
    fc.constantFrom("", "\n", " a ", "$(exit 3)", "`x`", "\\", "*", "-n"),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(word, { minLength: 1 }),
      fc.string({ unit: "binary" }),
      async (words, stdin) => {
        const argv = ["sh", "-c", 'printf "%s\\0" "$@"; cat >&2; exit 7', "sh", ...words];
        expect(await exec({ argv, stdin }, {})).toEqual({
          exitCode: 7,
          stdout: `${words.join("\0")}\0`,
          stderr: stdin,
        });
      },
    ),
    { seed: 1, numRuns: 30 },
  );
  expect(processes).toHaveLength(2);
});

onLinux("long answers that are ready at once do not mix", async () => {
  const { exec } = await listening();
  const inputs = [..."abcdef"].map((letter) => letter.repeat(200_000));
  const results = await Promise.all(inputs.map((stdin) => exec({ argv: ["cat"], stdin }, {})));
  expect(results.map(({ stdout }) => stdout)).toEqual(inputs);
});

onLinux("a missing program gives 127, as an engine's exec does", async () => {
  const { exec } = await listening();
  expect((await exec({ argv: ["no-such-program"] }, {})).exitCode).toBe(127);
});

onLinux("a slow command holds up neither the next one, nor its own cancellation", async () => {
  const { exec } = await listening();
  const cancel = new AbortController();
  const slow = exec({ argv: ["sleep", "600"] }, { signal: cancel.signal });
  expect((await exec({ argv: ["echo", "next"] }, {})).stdout).toBe("next\n");
  cancel.abort(new Error("cancelled"));
  await expect(slow).rejects.toThrow("cancelled");
});

onLinux("when the multiplexer dies, its commands fail, and later ones get an exec of their own", async () => {
  const { exec, processes } = await listening();
  const slow = exec({ argv: ["sleep", "600"] }, {});
  process.kill(-processes[0].pid, "SIGKILL");
  expect((await slow).exitCode).toBe(137);
  expect((await exec({ argv: ["echo", "later"] }, {})).stdout).toBe("later\n");
  expect(processes).toHaveLength(3);
});
