import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Results } from "../src/results.ts";

function scratch(): string {
  const directory = mkdtempSync(join(tmpdir(), "results-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

test("a later run sees each test's last result", () => {
  const directory = scratch();
  const first = new Results(directory);
  first.add({ test: "mended", state: "failed" });
  first.add({ test: "begun again", state: "passed" });
  first.add({ test: "mended", state: "passed" });
  first.add({ test: "begun again", state: "pending" });

  const states = new Results(directory).of(["mended", "begun again", "new"]).map(({ state }) => state);
  expect(states).toEqual(["passed", "pending", "pending"]);
});

test("JUnit has the tests that ended, with their text escaped", () => {
  const directory = scratch();
  const results = new Results(directory);
  results.add({ test: 'a "b"', state: "failed", seconds: 2, reason: "<nil>\n\u001b&" });
  results.add({ test: "c", state: "skipped", reason: "needs IPv6" });
  results.add({ test: "d", state: "pending" });
  results.writeJUnit();

  const xml = readFileSync(join(directory, "junit.xml"), "utf8");
  expect(xml).toContain('tests="2" failures="1" skipped="1"');
  expect(xml).toContain('name="a &#34;b&#34;"');
  expect(xml).toContain('<failure message="&#60;nil&#62;&#10;&#38;"/>');
  expect(xml).toContain('<skipped message="needs IPv6"/>');
});
