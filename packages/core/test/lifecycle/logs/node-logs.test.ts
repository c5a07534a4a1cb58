import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { extractFiles } from "../../../src/lifecycle/logs/node-logs.ts";
import { Redactor } from "../../../src/lifecycle/logs/redact.ts";
import { packFiles } from "../../../src/parts/node/archive.ts";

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
