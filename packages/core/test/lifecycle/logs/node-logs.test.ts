import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { extractFiles, redactedJson } from "../../../src/lifecycle/logs/node-logs.ts";
import { packFiles } from "../../../src/parts/node/archive.ts";

test("files from a node land inside the directory, whatever their names", async () => {
  const root = mkdtempSync(join(tmpdir(), "kindred-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const files = ["./pods/a.log", "../escaped"].map((path) => ({ path, content: "x" }));
  await extractFiles(packFiles(files), join(root, "node"));
  expect(readdirSync(root, { recursive: true }).sort()).toEqual([
    "node",
    "node/escaped",
    "node/pods",
    "node/pods/a.log",
  ]);
});

test("passwords in proxy URLs are not exported", () => {
  const env = [
    "HTTP_PROXY=http://me:p@ss@proxy.test:3128",
    "https_proxy=me:secret@proxy.test",
    "IMAGE=node@sha256:1",
  ];
  expect(JSON.parse(redactedJson(env))).toEqual([
    "HTTP_PROXY=http://REDACTED@proxy.test:3128",
    "https_proxy=REDACTED@proxy.test",
    "IMAGE=node@sha256:1",
  ]);
});
