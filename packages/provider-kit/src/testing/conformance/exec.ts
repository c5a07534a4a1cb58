import { randomBytes } from "node:crypto";
import { PassThrough, Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { beforeAll, test } from "vitest";
import type { Subject } from "./subject.ts";

const MEGABYTE = 1 << 20;

export function testExec(subject: Subject): void {
  const { containers } = subject.provider;
  let name: string;
  beforeAll(async () => {
    name = await subject.started();
  }, 120_000);

  test.concurrent("keeps the two outputs and the exit code apart", async ({ expect }) => {
    const argv = ["sh", "-c", "echo out; echo err >&2; exit 3"];
    expect(await containers.exec(name, { argv }, {})).toEqual({
      exitCode: 3,
      stdout: "out\n",
      stderr: "err\n",
    });
  });

  test.concurrent("gives the error output once, to a stream or in the result", async ({ expect }) => {
    const stderr = new PassThrough();
    const received = text(stderr);
    const argv = ["sh", "-c", "echo out; echo err >&2; exit 3"];
    const result = await containers.exec(name, { argv, stderr }, {});
    stderr.end(result.stderr);
    expect({ ...result, stderr: await received }).toEqual({ exitCode: 3, stdout: "out\n", stderr: "err\n" });
  });

  test.concurrent("does not take a command's words for the engine's", async ({ expect }) => {
    const words = "Error response from daemon: No such container: other";
    const argv = ["sh", "-c", 'echo "$0" >&2; exit 1', words];
    expect(await containers.exec(name, { argv }, {})).toEqual({
      exitCode: 1,
      stdout: "",
      stderr: `${words}\n`,
    });
  });

  test.concurrent("passes arguments as they are", async ({ expect }) => {
    expect(await subject.output(name, "echo", "--help", "$HOME", "a  b", "'ü'")).toBe(
      "--help $HOME a  b 'ü'",
    );
  });

  test.concurrent("gives 126 or 127 for a missing program", async ({ expect }) => {
    const { exitCode } = await containers.exec(name, { argv: ["no-such-program"] }, {});
    expect([126, 127]).toContain(exitCode);
  });

  test.concurrent("closes the input at its end", async ({ expect }) => {
    for (const stdin of ["text", "", undefined]) {
      expect(await containers.exec(name, { argv: ["cat"], stdin }, {})).toMatchObject({
        exitCode: 0,
        stdout: stdin ?? "",
      });
    }
  });

  test.concurrent("streams binary data in and out", async ({ expect }) => {
    const chunks = Array.from({ length: 8 }, () => randomBytes(MEGABYTE));
    const stdout = new PassThrough();
    const received = buffer(stdout);
    const result = await containers.exec(name, { argv: ["cat"], stdin: Readable.from(chunks), stdout }, {});
    expect(result).toEqual({ exitCode: 0, stdout: "", stderr: "" });
    expect(stdout.writableEnded).toBe(false);
    stdout.end();
    expect((await received).equals(Buffer.concat(chunks))).toBe(true);
  });

  test.concurrent("lets a program exit without reading its input", async ({ expect }) => {
    const stdin = Readable.from(Array.from({ length: 16 }, () => Buffer.alloc(MEGABYTE)));
    const argv = ["sh", "-c", "echo out; echo err >&2; exit 3"];
    const { exitCode, stdout } = await containers.exec(name, { argv, stdin }, {});
    expect(exitCode).toBe(3);
    // An engine may give up relaying the output when it fails to deliver the input, as podman can.
    expect(["out\n", ""]).toContain(stdout);
  });

  test.concurrent("rejects with the failure of its input", async ({ expect }) => {
    const failure = new Error("The input broke");
    const stdin: Readable = new Readable({ read: () => stdin.destroy(failure) });
    await expect(containers.exec(name, { argv: ["cat"], stdin }, {})).rejects.toBe(failure);
  });

  test.concurrent("gives up on a running command when aborted", async ({ expect }) => {
    const command = containers.exec(name, { argv: ["sleep", "3599"] }, { signal: AbortSignal.timeout(500) });
    await expect(command).rejects.toMatchObject({ name: "TimeoutError" });
  });
}
