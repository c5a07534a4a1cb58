// The bundled program as a process, in a project of its own with plugins that reach no engine.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";

const source = resolve(import.meta.dirname, "..");
const project = mkdtempSync(join(tmpdir(), "kindred-process-"));
const app = join(project, "node_modules/@kindred/cli");

function plugin(name, list, manifest = {}) {
  const directory = join(project, "node_modules", name);
  mkdirSync(directory);
  const provider = { name, contract: 1, entry: "index.mjs", ...manifest };
  writeFileSync(
    join(directory, "package.json"),
    JSON.stringify({ name, version: "1.0.0", kindred: { provider } }),
  );
  writeFileSync(
    join(directory, "index.mjs"),
    `export default () => ({
      name: "${name}", ping: async () => ({ version: "9", via: "a wire" }), info() {},
      containers: { list: ${list} }, networks: {}, volumes: { list: async () => [] }, images: {},
    });`,
  );
}

beforeAll(() => {
  execFileSync(process.execPath, [
    join(source, "../../tools/build/bundle.js"),
    join(app, "dist"),
    join(source, "src/main.ts"),
  ]);
  for (const entry of ["bin", "package.json"])
    cpSync(join(source, entry), join(app, entry), { recursive: true });
  symlinkSync(join(app, "bin/kindred.js"), join(project, "kind"));

  const hang = `setInterval(() => {}, 1000); console.error("listing");`;
  const labels = `{ "io.x-k8s.kind.cluster": "dev", "io.x-k8s.kind.role": "control-plane" }`;
  plugin("quick", `async () => [{ id: "1", name: "n", running: true, labels: ${labels} }]`, { priority: 1 });
  plugin("stuck", `() => new Promise(() => { ${hang} })`);
  plugin(
    "slow",
    `(_, { signal }) => new Promise((_, reject) => {
      const timer = ${hang}
      signal.onabort = () => { clearInterval(timer); reject(signal.reason); };
    })`,
  );
  plugin("old", "undefined", { contract: 0 });
});
afterAll(() => rmSync(project, { recursive: true }));

function start(line, { env = {}, program = join(app, "bin/kindred.js") } = {}) {
  const child = spawn(process.execPath, [program, ...line.split(" ")], { env });
  onTestFinished(() => child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (data) => (output[stream] += data));
  const result = once(child, "close").then(([status]) => ({ status, ...output }));
  const said = (text) => vi.waitFor(() => expect(output.stderr).toContain(text), { timeout: 30_000 });
  return { child, result, said };
}

test("through a link named kind, it reports a kind release", async () => {
  const { stdout } = await start("version", { program: join(project, "kind") }).result;
  expect(stdout).toMatch(/^kind v0\.31\.0 /);
});

test("an incompatible plugin draws one warning, and the others work", async () => {
  expect(await start("get clusters").result).toEqual({
    status: 0,
    stdout: "dev\n",
    stderr: expect.stringMatching(/^WARNING: the plugin old cannot be used: .*contract 0.*\n.*\n$/),
  });
  const { stdout } = await start("get providers").result;
  expect(stdout).toMatch(/^quick +quick@1\.0\.0 +9 +usable, through a wire$/m);
  expect(stdout).toMatch(/^old +old@1\.0\.0 +- +not usable: .*contract 0/m);
});

test.each([
  ["quick", 0, "using quick due to KIND_EXPERIMENTAL_PROVIDER"],
  ["nonsense", 0, 'WARNING: ignoring unknown value "nonsense"'],
  ["podman", 1, 'ERROR: no provider named "podman" is installed'],
])("KIND_EXPERIMENTAL_PROVIDER=%s exits %i", async (KIND_EXPERIMENTAL_PROVIDER, status, message) => {
  const { result } = start("get clusters", { env: { KIND_EXPERIMENTAL_PROVIDER } });
  expect(await result).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test("a plugin whose import never settles is named, and the others work", async () => {
  plugin("endless", "undefined", { priority: 2 });
  onTestFinished(() => rmSync(join(project, "node_modules/endless"), { recursive: true }));
  writeFileSync(join(project, "node_modules/endless/index.mjs"), "await new Promise(() => {});");
  const stderr = expect.stringContaining("the plugin endless cannot be used: its import does not finish");
  expect(await start("get clusters").result).toEqual({ status: 0, stdout: "dev\n", stderr });
  expect(await start("get clusters --provider endless").result).toEqual({ status: 1, stdout: "", stderr });
});

test("a reader that has gone away is no error", async () => {
  const { child, result } = start("get clusters --provider quick");
  child.stdout.destroy();
  expect(await result).toMatchObject({ status: 0, stderr: "" });
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("%s cancels the call", async (signal, status) => {
  const { child, result, said } = start("get clusters --provider slow");
  await said("listing");
  child.kill(signal);
  expect(await result).toMatchObject({
    status,
    stderr: expect.stringContaining(`ERROR: interrupted by ${signal}`),
  });
});

test("a later signal gives up on a call that does not end", async () => {
  const { child, result, said } = start("get clusters --provider stuck");
  await said("listing");
  child.kill("SIGINT");
  await said("Interrupt again");
  const again = setInterval(() => child.kill("SIGINT"), 100);
  onTestFinished(() => clearInterval(again));
  expect((await result).status).toBe(130);
});
