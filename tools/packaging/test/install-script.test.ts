// A small script stands in for the executable here. test/full/installing.test.ts installs the real one.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { checkout } from "../workspace.js";
import { asUser, scratch } from "./installed.ts";
import { EXECUTABLE_FILE, publishRelease, serveFiles, version } from "./release.ts";

const root = scratch();
let site, script, home, bin;

beforeAll(async () => {
  site = await serveFiles(join(root, "site"));
  const release = async (folder, body) => {
    writeFileSync(join(root, "program"), `#!/bin/sh\n${body}\n`);
    return publishRelease(site, join(root, "program"), folder);
  };
  await release("mirror", "echo from the mirror");
  await release("foreign", "exit 1");
  script = readFileSync(join(await release("origin", "echo from the origin"), "install.sh"), "utf8");
});
afterAll(() => site?.stop());
beforeEach(() => {
  site.intercept = undefined;
  home = mkdtempSync(join(root, 'a "user\'s" $home '));
  bin = join(home, ".local/bin");
  mkdirSync(join(home, "tmp"));
});

const install = (args = [], { input = script, env = {} } = {}) =>
  asUser({ HOME: home, TMPDIR: join(home, "tmp"), ...env })("sh", ["-s", "--", ...args], {
    input,
    stdin: "pipe",
    cwd: home,
    reject: false,
  });
const outputOf = async (program) => (await asUser()(program, [])).stdout;

test("it installs both commands in ~/.local/bin, and says if that is not on PATH", async () => {
  expect(await install()).toMatchObject({
    exitCode: 0,
    stdout: `Installed kindred ${version} as ${bin}/kindred`,
    stderr: expect.stringContaining("not on PATH"),
  });
  expect(await outputOf(join(bin, "kindred-ccm"))).toBe("from the origin");
  expect(await install([], { env: { PATH: `${bin}:${process.env.PATH}` } })).toMatchObject({ stderr: "" });
  expect(readdirSync(bin)).toEqual(["kindred", "kindred-ccm"]);
});

test("it takes a mirror, a version and a directory as people type them", async () => {
  await install([`--mirror=${site.url}/mirror/`, "--version", `v${version}`, "--dir=~/my bin/"]);
  expect(await outputOf(join(home, "my bin/kindred"))).toBe("from the mirror");
  await install(["--dir", "-here"], { env: { KINDRED_MIRROR: `${site.url}/mirror` } });
  expect(await outputOf(join(home, "-here/kindred"))).toBe("from the mirror");
});

describe("a failure keeps the earlier kindred, and leaves nothing else", () => {
  const onArchive = (answer) => () => {
    site.intercept = (request, response, file) => {
      if (!request.url.endsWith(`${EXECUTABLE_FILE}.gz`)) return false;
      answer(response, readFileSync(file));
      return true;
    };
    return [];
  };
  const another = (response) =>
    response.end(readFileSync(join(site.directory, `mirror/v${version}/${EXECUTABLE_FILE}.gz`)));
  const cutOff = (response, bytes) =>
    response
      .writeHead(200, { "content-length": bytes.length })
      .write(bytes.subarray(0, 20), () => response.destroy());
  const loginPage = () => {
    site.intercept = (_, response) => response.end("<html>Please log in</html>");
    return [];
  };

  test.each([
    ["a wrong checksum", onArchive(another), "checksum of kindred-.* is wrong"],
    ["a connection that is cut", onArchive(cutOff), "cannot download kindred-"],
    ["a short file", onArchive((response, bytes) => response.end(bytes.subarray(0, 20))), "checksum"],
    ["a login page", loginPage, "SHA256SUMS does not list"],
    ["an unknown version", () => ["--version", "9.9.9"], "cannot download SHA256SUMS of kindred 9.9.9"],
    ["a program that does not run", () => ["--mirror", `${site.url}/foreign`], "does not run here"],
    ["a directory that cannot be made", () => ["--dir", join(bin, "kindred/below")], "cannot write to"],
    ["an unknown flag", () => ["--prefix"], "unknown argument '--prefix'"],
    ["a flag with no value", () => ["--dir"], "--dir needs a value"],
  ])("%s", async (_, prepare, cause) => {
    mkdirSync(bin, { recursive: true });
    writeFileSync(join(bin, "kindred"), "earlier");
    expect(await install(prepare())).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(new RegExp(`^ERROR: .*${cause}.*\\n.`, "m")),
    });
    expect(readFileSync(join(bin, "kindred"), "utf8")).toBe("earlier");
    expect([...readdirSync(bin), ...readdirSync(join(home, "tmp"))]).toEqual(["kindred"]);
  });
});

test("a script that is itself cut short installs nothing", async () => {
  for (const missing of [2, 8, 200, 2000]) await install([], { input: script.slice(0, -missing) });
  expect(existsSync(bin)).toBe(false);
});

test("the repository's own copy says that it belongs to no release", async () => {
  const { stderr } = await install([], { input: readFileSync(join(checkout, "install.sh")) });
  expect(stderr).toContain("belongs to no release");
});
