import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { isListening, listenForStop, requestStop } from "../src/addon/control.ts";
import { filesOf } from "../src/addon/files.ts";
import cloudProvider from "../src/addon/index.ts";
import { schema } from "../src/addon/settings.ts";

const { validate } = schema["~standard"];

function socketPath() {
  const directory = mkdtempSync(join(tmpdir(), "ccm-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return join(directory, "control.sock");
}

test.each([true, {}, { publishPorts: true, listenAddress: "0.0.0.0", image: "kindest/node:v1.34.0" }])(
  "%j is a setting",
  (value) => {
    expect(validate(value)).toEqual({ value });
  },
);

test.each([
  ["yes", undefined],
  [[], undefined],
  [{ publishPorts: "yes" }, ["publishPorts"]],
  [{ listenAddress: "--cluster=other" }, ["listenAddress"]],
  [{ image: "--cluster=other" }, ["image"]],
  [{ publishports: true }, ["publishports"]],
])("%j is refused", (value, path) => {
  expect(validate(value).issues.map((issue) => issue.path)).toEqual([path]);
});

test("stopping waits until the process no longer listens", async () => {
  const path = socketPath();
  const script = `require("net").createServer((socket) => socket.on("data", () => setTimeout(process.exit, 200)))
    .listen(process.argv[1], () => console.log("listening"))`;
  const child = spawn(process.execPath, ["-e", script, path]);
  onTestFinished(() => void child.kill());
  const exited = once(child, "exit");
  await once(child.stdout, "data");
  await requestStop(path);
  expect(await isListening(path)).toBe(false);
  expect(await exited).toEqual([0, null]);
});

test("what a killed manager leaves is neither waited for nor in the next one's way", async () => {
  const path = socketPath();
  writeFileSync(path, "");
  await requestStop(path);
  await listenForStop(path, () => undefined);
  expect(await isListening(path)).toBe(true);
  await expect(listenForStop(path, () => undefined)).rejects.toMatchObject({ code: "EADDRINUSE" });
});

test("namesakes on two engines have their own files, and a deep home still gives a socket that fits", async () => {
  const env = { XDG_STATE_HOME: `/${"deep/".repeat(30)}` };
  const on = (id) =>
    filesOf({
      env,
      cluster: { name: "kind" },
      provider: { name: "docker", networks: { inspect: async () => ({ id }) } },
    });
  const [first, again, second] = await Promise.all([on("1"), on("1"), on("2")]);
  expect(again).toEqual(first);
  expect(first.directory).toBe(`${env.XDG_STATE_HOME}kindred/ccm/v1`);
  expect([second.log === first.log, second.socket === first.socket]).toEqual([false, false]);
  expect(first.socket.length).toBeLessThan(104);
});

test("a provider that the manager could not load is refused before any container exists", async () => {
  await expect(cloudProvider().prepare({ provider: { name: "home-made" }, env: {} })).rejects.toMatchObject({
    code: "CLOUD_PROVIDER_FAILED",
    message: expect.stringContaining('no provider named "home-made"'),
  });
});
