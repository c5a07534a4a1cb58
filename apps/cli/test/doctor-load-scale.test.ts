import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { fakeProvider } from "../../../packages/provider-kit/src/testing/index.ts";
import { run } from "../src/run.ts";
import { hostFor, kindred } from "./harness.ts";

test("doctor prints each check with its remedy, and exits 1 when one fails", async () => {
  const provider = fakeProvider({ info: { rootless: true, cgroupVersion: 1 } });
  const { status, stdout, stderr } = await kindred("doctor", { provider });
  expect(stdout).toMatch(/^✓ engine .*\n✗ cgroups .*cgroup v1\n +Boot /);
  expect([status, stderr]).toEqual([1, expect.stringContaining("Checks failed: cgroups")]);
});

test("doctor exits 0 when checks are only skipped, and prints JSON on request", async () => {
  const { status, stdout } = await kindred("doctor -o json", { provider: fakeProvider() });
  expect(JSON.parse(stdout)).toMatchObject({
    ok: true,
    checks: expect.arrayContaining([expect.objectContaining({ status: "skipped" })]),
  });
  expect(status).toBe(0);
});

test.each([
  ["doctor credentials app --name other", 'unknown cluster "other"'],
  ["doctor credentials app --workers 2", "--workers does not apply"],
  ["load image-archive - /no/such.tar", '"/no/such.tar": no such file'],
  ["load docker-image App", "not an image reference"],
  ["scale simulated-nodes", "--replicas"],
  ["scale simulated-nodes --replicas 1 --labels zone", "key=value"],
  ["scale simulated-nodes --replicas 1 --memory lots", "memory must be a quantity"],
])("%s is refused with the cause", async (line, cause) => {
  const result = await kindred(line, { provider: fakeProvider(), env: { KIND_CLUSTER_NAME: "default" } });
  expect(result).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining(cause) });
});

test("an archive is not awaited from a terminal", async () => {
  const host = hostFor("load image-archive -", { provider: fakeProvider() });
  host.stdin = () => Object.assign(new Readable(), { isTTY: true });
  expect([await run(host), host.stderr.text]).toEqual([1, expect.stringContaining("is a terminal")]);
});
