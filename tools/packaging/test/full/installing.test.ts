// Runs every command of docs/guide/installing.md, and the first steps of docs/extending/writing-a-provider.md, as a new user.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { checkout, manifestOf, publishedPackages } from "../../workspace.js";
import * as installed from "../installed.ts";
import { blocksOf } from "../pages.ts";
import { publishRelease, serveFiles, version } from "../release.ts";
import { publishKubectl, startJob } from "../runner.ts";

const { asUser, expectComplete, expectLibrary } = installed;
const LISTED = "node npm git bash curl";
const ON_EVERY_SYSTEM =
  "awk basename cat chmod cut dirname env grep gzip ln mkdir mktemp mv readlink rm sed sh sha256sum tar touch tr uname";

const root = installed.scratch();
const [repository, clone, tools] = ["kindred.git", "clone", "tools"].map((name) => join(root, name));
const page = blocksOf("guide/installing.md", "sh");
const [buildProvider] = blocksOf("extending/writing-a-provider.md", "sh");
const unrun = new Set(page);
// What earlier sections made, and later ones start from.
const made = { executable: join(root, "kindred"), packages: "" };
let site, caches;

beforeAll(async () => {
  mkdirSync(tools);
  for (const name of `${LISTED} ${ON_EVERY_SYSTEM}`.split(" ")) {
    const directory = process.env.PATH.split(delimiter).find((each) => existsSync(join(each, name)));
    symlinkSync(join(directory, name), join(tools, name));
  }
  await installed.commitCheckout(repository);
  await asUser()`git clone --quiet ${repository} ${clone}`;
  site = await serveFiles(join(root, "site"));
  // Downloads are shared with this machine's user, and nothing else is.
  caches = {
    XDG_CACHE_HOME: join(root, "cache"),
    npm_config_userconfig: join(homedir(), ".npmrc"),
    npm_config_cache: (await asUser()`npm config get cache`).stdout,
    pnpm_config_store_dir: dirname((await asUser()`pnpm store path`).stdout),
  };
});
afterAll(() => site?.stop());

/** Digits and the widths of columns differ between runs. */
const comparable = (text) =>
  text.split("\n").flatMap((line) => line.replace(/\d+/g, "0").replace(/\s+/g, " ").trim() || []);

function newUser() {
  const home = mkdtempSync(join(root, "home-"));
  const [bin, npmBin] = [join(home, ".local/bin"), join(home, "npm/bin")];
  const PATH = [bin, npmBin, tools].join(delimiter);
  const shell = asUser({
    ...caches,
    HOME: home,
    PATH,
    npm_config_prefix: dirname(npmBin),
    XDG_DATA_HOME: "",
  });
  if (made.packages) symlinkSync(made.packages, join(home, "kindred-packages"));

  async function run(block, cwd) {
    const script = block.code
      .replaceAll("git+https://HOST/PATH/kindred.git", `git+file://${repository}`)
      .replaceAll("https://RELEASES", `${site.url}/releases`)
      .replaceAll("https://MIRROR", `${site.url}/mirror`)
      .replaceAll("VERSION", version);
    const { stdout } = await shell("bash", ["-euo", "pipefail", "-c", `exec 2>&1\n${script}`], { cwd });
    expect(comparable(stdout.replaceAll(home, "/home/me"))).toEqual(
      expect.arrayContaining(comparable(block.shown)),
    );
    unrun.delete(block);
  }
  const follow = (heading, cwd = home, index = 0) =>
    run(page.filter((block) => block.heading === heading)[index], cwd);
  const giveExecutable = () => {
    mkdirSync(bin, { recursive: true });
    symlinkSync(made.executable, join(bin, "kindred"));
  };
  return {
    home,
    bin,
    npmBin,
    run,
    follow,
    giveExecutable,
    project: installed.emptyProject(join(home, "project")),
  };
}

test("the executable", async () => {
  const { bin, follow } = newUser();
  await follow("The executable", clone);
  await expectComplete(bin);
  copyFileSync(join(bin, "kindred"), made.executable);
});

test("from a release, and uninstalling", async () => {
  const { bin, follow } = newUser();
  await publishRelease(site, made.executable, "releases");
  await follow("From a release");
  await expectComplete(bin);
  await follow("Uninstalling");
  expect(readdirSync(bin)).toEqual([]);
});

test("from a mirror", async () => {
  const { home, follow } = newUser();
  symlinkSync("releases", join(site.directory, "mirror"));
  site.requests.length = 0;
  await follow("From a mirror");
  await expectComplete(join(home, "bin"));
  expect(site.requests.filter((path) => !path.startsWith("/mirror/"))).toEqual([]);
});

test("from a clone", async () => {
  const { npmBin, follow } = newUser();
  await follow("From a clone", clone);
  await expectComplete(npmBin);
});

test("from a tarball, and uninstalling", async () => {
  const { home, npmBin, follow } = newUser();
  await follow("From a tarball", clone);
  await expectComplete(npmBin);
  made.packages = join(home, "kindred-packages");
  expect(readdirSync(made.packages)).toHaveLength(publishedPackages().length + 1);
  await follow("Uninstalling");
  expect(readdirSync(npmBin)).toEqual([]);
});

test("from a git URL", async () => {
  const { npmBin, follow } = newUser();
  await follow("From a git URL");
  await expectComplete(npmBin);
});

test.each([0, 1])("into a project, way %i", async (way) => {
  const { project, follow } = newUser();
  await follow("Into a project", project, way);
  await expectLibrary(project);
});

test("single packages", async () => {
  const { project, follow } = newUser();
  await follow("Single packages", project);
  expect(await installed.providersOf(join(project, "node_modules/.bin/kindred"))).toEqual(["podman"]);
});

test("as kind", async () => {
  const { bin, follow, giveExecutable } = newUser();
  giveExecutable();
  await follow("As `kind`");
  expect((await asUser()(join(bin, "kind"), ["version"])).stdout).toMatch(/^kind v/);
});

test("the example provider is copied, built and installed as a plugin", async () => {
  const { run, follow, giveExecutable } = newUser();
  giveExecutable();
  await run(buildProvider, clone);
  await follow("Plugins");
});

test("no command of the page is left out", () => {
  expect([...unrun]).toEqual([]);
});

test("at a branch, the Action builds its own commit", async () => {
  publishKubectl(site, "#!/bin/sh\n");
  const env = { ...process.env, GITHUB_ACTION_REF: "main", LAB_SKIP_BUILD: "" };
  const job = startJob(
    root,
    site,
    { mirror: "", install_only: true },
    { ...env, RUNNER_TEMP: join(root, "temp") },
  );
  expect(await job.main()).toMatchObject({ exitCode: 0 });
  expect(await job.run("kind", "version")).toContain(` kindred-${version} `);
});

test("the release workflow's steps make an executable from the tarball, in a clone that is not built", async () => {
  const cwd = join(root, "runner");
  await asUser()`git clone --quiet ${repository} ${cwd}`;
  mkdirSync(join(cwd, "temp"));
  symlinkSync(made.packages, join(cwd, "temp/packages"));
  const { steps } = parse(readFileSync(join(cwd, ".github/workflows/release.yaml"), "utf8")).jobs.executable;
  const { npmBin } = newUser();
  const env = { FILE: "temp/kindred-linux-amd64", VERSION: version, npm_config_prefix: dirname(npmBin) };
  // The step with a condition needs kindest/node.
  const script = steps.flatMap((step) => (step.if ? [] : (step.run ?? []))).join("\n");
  const shell = asUser({ ...env, PATH: [npmBin, tools].join(delimiter) });
  expect((await shell("bash", ["-euo", "pipefail", "-c", script], { cwd })).stdout).toMatch(/amd64 works$/);
});

test("scripts/version gives every package, the command and the logs the next version", async () => {
  const shell = asUser(caches)({ cwd: clone });
  writeFileSync(join(clone, ".changeset/next.md"), '---\n"@kindred/core": major\n---\n\nA change.\n');
  await shell`scripts/version`;
  const next = `${Number.parseInt(version) + 1}.0.0`;
  const folders = [".", ...publishedPackages().map(({ directory }) => relative(checkout, directory))];
  expect([...new Set(folders.map((folder) => manifestOf(join(clone, folder)).version))]).toEqual([next]);

  await shell`scripts/build @kindred/cli#bundle @kindred/core#build`;
  expect((await shell`node apps/cli/bin/kindred.js version -q`).stdout).toBe(next);
  const program =
    'import("./packages/core/dist/base/version.js").then(({ VERSION }) => console.log(VERSION))';
  expect(await shell("node", ["-e", program])).toMatchObject({ stdout: next, stderr: "" });
});
