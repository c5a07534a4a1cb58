import { existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { cliContainers, program } from "../src/index.ts";
import { stubClient, type Answer } from "./stub-client.ts";

function engine(answers: Record<string, Answer>) {
  const stub = stubClient("engine", answers);
  const cli = program("engine", stub.env);
  return { ...stub, cli, containers: cliContainers(cli) };
}

test("keeps the environment out of the arguments", async () => {
  const { containers, calls, read } = engine({ create: 'cat /dev/stdin > "$HOME/env"; echo id' });
  expect(await containers.create({ name: "app", image: "app", env: { TOKEN: "hunter2" } }, {})).toBe("id");
  expect(calls().join()).not.toContain("hunter2");
  expect(read("env")).toBe("TOKEN=hunter2\n");
});

test("refuses a value with a line break, without quoting it or running the client", async () => {
  const { containers, calls } = engine({});
  const create = containers.create({ name: "app", image: "app", env: { TOKEN: "hunter2\nOTHER=1" } }, {});
  await expect(create).rejects.toThrow(/^The value of TOKEN holds a line break or a NUL$/);
  expect(calls()).toEqual([]);
});

test("lets an aborted create finish before it rejects", async () => {
  const { containers, calls, read } = engine({ create: 'sleep 0.5; echo made > "$HOME/container"' });
  const controller = new AbortController();
  const create = containers.create({ name: "app", image: "app" }, { signal: controller.signal });
  await vi.waitFor(() => expect(calls()).toHaveLength(1), 30_000);
  controller.abort("stop");
  await expect(create).rejects.toBe("stop");
  expect(read("container")).toBe("made\n");
});

test.runIf(process.platform === "linux")("ends a client whose reader leaves", async () => {
  const { cli } = engine({ logs: "echo $$; exec sleep 600" });
  let pid = "";
  for await (pid of cli.lines(["logs"], {})) break;
  expect(pid).toMatch(/^\d+$/);
  expect(existsSync(`/proc/${pid}`)).toBe(false);
});

test("does not pass the client's complaint off as a container's output", async () => {
  const { containers } = engine({
    logs: "echo 'Error response from daemon: No such container: app' >&2; exit 1",
  });
  await expect(containers.logs("app", {})[Symbol.asyncIterator]().next()).rejects.toMatchObject({
    code: "NOT_FOUND",
  });
});

test("tells a daemon that has gone from a command that failed", async () => {
  const { containers } = engine({
    "": "echo 'Cannot connect to the Docker daemon at unix:///x.' >&2; exit 1",
  });
  await expect(containers.exec("app", { argv: ["true"] }, {})).rejects.toMatchObject({
    code: "ENGINE_UNAVAILABLE",
  });
});

test("says when the client is missing", async () => {
  const error = await program("engine", { PATH: "/nonexistent" })
    .run(["ps"], {})
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "ENGINE_UNAVAILABLE", message: "engine is not on PATH" });
  expect(error.installed).toBeUndefined();
});

test("names the field of an answer that it cannot read", async () => {
  const { containers } = engine({ ps: { ID: "1", Names: 7 } });
  await expect(containers.list({}, {})).rejects.toThrow('unexpected value at "Names"');
});

test("takes any failure to tell the version for an engine that is away", async () => {
  const { cli } = engine({ version: "echo 'context \"gone\" is unknown' >&2; exit 1" });
  await expect(cli.run(["version"], {})).rejects.toMatchObject({
    code: "ENGINE_UNAVAILABLE",
    installed: true,
    message: 'engine version failed: context "gone" is unknown',
  });
});

test("goes by a provider's own error texts first, and then by docker's", async () => {
  const stub = stubClient("engine", {
    "container inspect": "echo 'unheard of' >&2; exit 1",
    start: "echo 'No such container: it is asleep' >&2; exit 1",
    stop: "echo 'No such container: app' >&2; exit 1",
  });
  const containers = cliContainers(
    program("engine", stub.env, { NOT_FOUND: /unheard of/, NOT_RUNNING: /asleep/ }),
  );
  expect(await containers.inspect(["app"], {})).toEqual([]);
  await expect(containers.start("app", {})).rejects.toMatchObject({ code: "NOT_RUNNING" });
  await expect(containers.stop("app", { graceSeconds: 0 })).rejects.toMatchObject({ code: "NOT_FOUND" });
});
