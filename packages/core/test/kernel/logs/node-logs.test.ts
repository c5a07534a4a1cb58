import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { extractFiles } from "../../../src/kernel/logs/node-logs.ts";
import { Redactor } from "../../../src/kernel/logs/redact.ts";
import { packFiles } from "../../../src/kernel/node/files.ts";

test("files from a node land inside the directory, whatever their names", async () => {
  const root = mkdtempSync(join(tmpdir(), "kindred-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const files = ["./pods/a.log", "../escaped"].map((path) => ({ path, content: "x" }));
  await extractFiles(packFiles(files), join(root, "node"), new Redactor([]));
  expect(readdirSync(root, { recursive: true }).sort()).toEqual([
    "node",
    "node/escaped",
    "node/pods",
    "node/pods/a.log",
  ]);
});

test("secrets are taken out of rotated logs, also of one that is cut short", async () => {
  const root = mkdtempSync(join(tmpdir(), "kindred-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const whole = gzipSync("the password hunter22\n");
  const files = [
    { path: "0.log.gz", content: whole },
    { path: "1.log.gz.tmp", content: whole.subarray(0, -8) },
  ];
  await extractFiles(packFiles(files), root, new Redactor(["hunter22"]));
  for (const { path } of files)
    expect(String(gunzipSync(readFileSync(join(root, path))))).toBe("the password REDACTED\n");
});
