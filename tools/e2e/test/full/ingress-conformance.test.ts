// Upstream's conformance suite for the Gateway API. Needs LAB_EXTRAS=1.
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { CHECKOUT, createCluster, scratchDirectory } from "../../src/index.ts";
import { labExtra } from "../../src/ingress.ts";

const SUITE = labExtra("/usr/local/bin/gateway-conformance");
const LOG = join(CHECKOUT, "temp/gateway-conformance.log");

test("a cluster made with --ingress passes the HTTP profile's core", { timeout: 900_000 }, async () => {
  await using cluster = await createCluster({ name: "conformance", args: ["--ingress"] });
  for (const image of ["echo", "coredns"])
    await cluster.kindred(["load", "image-archive", `/usr/local/share/lab/images/${image}.tar`]);

  const report = join(scratchDirectory(), "report.yaml");
  const args = [
    ...["-test.v", "-test.timeout=12m", "-test.parallel=16", "-cleanup-base-resources=false"],
    ...["-gateway-class=traefik", "-conformance-profiles=GATEWAY-HTTP"],
    // The profile's core. Otherwise the suite adds the extended features that Traefik claims.
    "-supported-features=Gateway,HTTPRoute,ReferenceGrant",
    // A report must name its subject.
    ...["-organization=kindred", "-project=kindred", "-url=https://example.com", "-version=0"],
    ...["-contact=none", `-report-output=${report}`],
  ];
  mkdirSync(dirname(LOG), { recursive: true });
  const options = { env: cluster.env, reject: false, stdout: ["pipe", { file: LOG }] };
  const { stdout, stderr, exitCode } = await execa(SUITE, args, options);

  expect(stdout.match(/^ *--- FAIL: \S+/gm) ?? [], `see ${LOG}`).toEqual([]);
  expect(exitCode, `see ${LOG}\n${stderr}`).toBe(0);
  const [{ core }] = parse(readFileSync(report, "utf8")).profiles;
  expect(core).toEqual({ result: "success", statistics: { Passed: 33, Failed: 0, Skipped: 0 } });
});
