import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { beforeEach, expect, test, vi } from "vitest";
import { parse } from "yaml";
import {
  checkKubeconfig,
  mergeKubeconfig,
  removeFromKubeconfigs,
} from "../../../src/kernel/kubeconfig/files.ts";
import { kubeconfigOf, WORK } from "./fixtures.ts";

// Root may write anything and others may mount nothing, so these two refusals are simulated.
const refusals = vi.hoisted(() => ({ readOnly: "", mountPoint: "" }));
vi.mock("node:fs/promises", async (original) => {
  const real = await original<typeof import("node:fs/promises")>();
  const refuse = (code: string) => Promise.reject(Object.assign(new Error(code), { code, syscall: "open" }));
  return {
    ...real,
    open: (path, ...rest) => (path === refusals.readOnly ? refuse("EACCES") : real.open(path, ...rest)),
    rename: (from, to) => (to === refusals.mountPoint ? refuse("EBUSY") : real.rename(from, to)),
  };
});

let home: string;
let file: string;
beforeEach(() => {
  home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "kubeconfig-")));
  file = join(home, "config");
  return () => fs.rmSync(home, { recursive: true });
});

const at = (path: string) => ({ path, env: {} });
const merge = (path: string, options = {}) => mergeKubeconfig(kubeconfigOf("dev"), at(path), options);
const text = (path: string) => fs.readFileSync(path, "utf8");
const names = (path: string, list = "contexts") => parse(text(path))[list].map(({ name }) => name);

test("creates a private file in the home directory, which a check alone does not", async () => {
  const target = { env: { HOME: home } };
  await checkKubeconfig(target, {});
  await removeFromKubeconfigs("dev", target, {});
  expect(fs.readdirSync(home)).toEqual([]);
  await mergeKubeconfig(kubeconfigOf("dev"), target, {});
  expect(fs.readdirSync(join(home, ".kube"))).toEqual(["config"]);
  expect(fs.statSync(join(home, ".kube/config")).mode & 0o777).toBe(0o600);
  expect(parse(text(join(home, ".kube/config")))).toEqual(parse(kubeconfigOf("dev")));
});

test("replaces a file in one step, and keeps its mode and owner", async () => {
  fs.writeFileSync(file, WORK);
  fs.chmodSync(file, 0o664);
  if (process.getuid() === 0) fs.chownSync(file, 1234, 5678);
  const { mode, uid, gid } = fs.statSync(file);
  const earlierReader = fs.openSync(file, "r");
  await merge(file);
  expect(fs.readFileSync(earlierReader, "utf8")).toBe(WORK);
  fs.closeSync(earlierReader);
  expect(fs.statSync(file)).toMatchObject({ mode, uid, gid });
  expect(names(file)).toEqual(["work", "kind-dev"]);
});

test("writes through symbolic links, even dangling ones", async () => {
  fs.symlinkSync("middle", file);
  fs.symlinkSync("dotfiles/kube", join(home, "middle"));
  await checkKubeconfig(at(file), {});
  await merge(file);
  await mergeKubeconfig(kubeconfigOf("other"), at(file), {});
  expect(fs.readlinkSync(file)).toBe("middle");
  expect(names(join(home, "dotfiles/kube"))).toEqual(["kind-dev", "kind-other"]);
});

test("takes one lock for a file in a linked directory", async () => {
  fs.symlinkSync(".", join(home, "link"));
  await merge(join(home, "link/config"), { holderLimitMs: 50 });
  expect(names(file)).toEqual(["kind-dev"]);
});

test("keeps hard links together", async () => {
  fs.writeFileSync(file, WORK);
  fs.linkSync(file, join(home, "twin"));
  await merge(file);
  expect(names(join(home, "twin"))).toEqual(["work", "kind-dev"]);
});

test("writes a mounted file in place, growing or shrinking it", async () => {
  fs.writeFileSync(file, WORK);
  refusals.mountPoint = file;
  await merge(file);
  expect(names(file)).toEqual(["work", "kind-dev"]);
  await removeFromKubeconfigs("dev", at(file), {});
  expect(text(file)).toBe(WORK.replace("context: work ", 'context: "" '));
  expect(fs.readdirSync(home)).toEqual(["config"]);
});

test("writes to a device or a pipe without replacing it", async () => {
  await promisify(execFile)("mkfifo", [file]);
  await checkKubeconfig(at(file), {});
  const [received] = await Promise.all([fs.promises.readFile(file, "utf8"), merge(file)]);
  await removeFromKubeconfigs("dev", at(file), {});
  expect(received).toBe(kubeconfigOf("dev"));
  expect(fs.statSync(file).isFIFO()).toBe(true);
});

test.each([
  ["is a directory", () => fs.mkdirSync(file), ""],
  ["part of its path is not a directory", () => fs.writeFileSync(file, ""), "below"],
  ["links form a loop", () => fs.symlinkSync("config", file), ""],
  ["permission denied", () => fs.writeFileSync((refusals.readOnly = file), WORK), ""],
  ["not valid YAML", () => fs.writeFileSync(file, "users: [oops"), ""],
])("a check and a merge both refuse, leaving nothing behind: %s", async (reason, arrange, below) => {
  arrange();
  const path = join(file, below);
  for (const action of [() => checkKubeconfig(at(path), {}), () => merge(path)]) {
    const error = await action().catch((thrown) => thrown);
    expect(error.message).toContain(path);
    expect(error.message).toContain(reason);
    expect(fs.readdirSync(home)).toEqual(["config"]);
  }
});

test("removes the cluster from every listed file, past one that is broken", async () => {
  const [broken, unrelated, other] = ["broken", "unrelated", "other"].map((name) => join(home, name));
  fs.writeFileSync(unrelated, "users: [oops");
  fs.writeFileSync(broken, "users: [kind-dev");
  await Promise.all([merge(file), merge(other)]);
  const env = { KUBECONFIG: [unrelated, file, broken, join(home, "absent"), other].join(delimiter) };
  await expect(removeFromKubeconfigs("dev", { env }, {})).rejects.toThrow(broken);
  expect([names(file), names(other)]).toEqual([[], []]);
});

test("waits for another program's lock", async () => {
  fs.writeFileSync(`${file}.lock`, "");
  setTimeout(() => {
    fs.writeFileSync(file, WORK);
    fs.rmSync(`${file}.lock`);
  }, 100);
  await merge(file);
  expect(names(file)).toEqual(["work", "kind-dev"]);
});

test("gives up on a lock that stays, names it and leaves it", async () => {
  fs.writeFileSync(`${file}.lock`, "");
  const locked = { code: "KUBECONFIG_LOCKED", remedy: expect.stringContaining(`${file}.lock`) };
  await expect(merge(file, { holderLimitMs: 50 })).rejects.toMatchObject(locked);
  await expect(checkKubeconfig(at(file), { holderLimitMs: 50 })).rejects.toMatchObject(locked);
  await expect(merge(file, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  expect(fs.readdirSync(home)).toEqual(["config.lock"]);
});

test("100 updates from separate processes lose nothing", { timeout: 180_000 }, async () => {
  const program = join(home, "update.cjs");
  // Each process reports that it has loaded, then waits for the end of its input, so that all collide.
  const contents = `
    import { mergeKubeconfig, removeFromKubeconfigs } from "../../../src/kernel/kubeconfig/files.ts";
    import { kubeconfigOf } from "./fixtures.ts";
    const [path, cluster] = process.argv.slice(2);
    process.stdout.write("loaded");
    process.stdin.resume().on("end", () => cluster.startsWith("old")
      ? removeFromKubeconfigs(cluster, { path, env: {} }, { holderLimitMs: 60_000 })
      : mergeKubeconfig(kubeconfigOf(cluster), { path, env: {} }, { holderLimitMs: 60_000 }));`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  await build({ stdin, bundle: true, minify: true, platform: "node", outfile: program });
  const numbered = (prefix: string, length: number) => Array.from({ length }, (_, n) => prefix + n);
  const [leaving, arriving] = [numbered("old", 30), numbered("new", 70)];
  for (const cluster of leaving) await mergeKubeconfig(kubeconfigOf(cluster), at(file), {});

  const runs = [];
  for (const cluster of [...leaving, ...arriving]) {
    const run = promisify(execFile)(process.execPath, [program, file, cluster]);
    await Promise.race([new Promise((loaded) => run.child.stdout.once("data", loaded)), run]);
    runs.push(run);
  }
  for (const { child } of runs) child.stdin.end();
  await Promise.all(runs);

  for (const list of ["clusters", "contexts", "users"]) {
    expect(names(file, list).sort()).toEqual(arriving.map((cluster) => `kind-${cluster}`).sort());
  }
});
