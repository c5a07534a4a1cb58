// Needs LAB_EXTRAS=1, for Chromium.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { program, scratchDirectory, useCluster } from "../../src/index.ts";
import { authorityOf, ingressChecks, labExtra } from "../../src/ingress.ts";
import { serve } from "../../src/web-server.ts";
import { expectBothRoutes, expectPages, expectPassing } from "../suites/ingress.ts";

const chromium = program(
  labExtra("/usr/bin/chromium"),
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // It does not start as root otherwise.
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
);
const cluster = useCluster({ name: "life", args: ["--ingress"], env: { XDG_DATA_HOME: scratchDirectory() } });
let ca;

beforeAll(async () => {
  ca = await expectBothRoutes(cluster);
});

test("Chromium shows the pages, and over HTTPS once it trusts the CA", async () => {
  const HOME = scratchDirectory();
  const browse = async (url) => {
    const args = [`--user-data-dir=${scratchDirectory()}`, "--dump-dom", url];
    const { stdout, stderr } = await chromium(args, { env: { HOME } });
    return stdout || stderr;
  };
  const page = "<body>hello\n</body>";
  expect(await browse("http://app.localhost")).toContain(page);
  expect(await browse("http://route.localhost")).toContain(page);
  expect(await browse("https://app.localhost")).toContain("ERR_CERT_AUTHORITY_INVALID");

  const database = join(HOME, ".pki/nssdb");
  mkdirSync(database, { recursive: true });
  const certutil = program("certutil", "-d", `sql:${database}`);
  await certutil(["-N", "--empty-password"]);
  await certutil(["-A", "-a", "-n", "kindred", "-t", "C,,"], { input: ca });
  expect(await browse("https://app.localhost")).toContain(page);
  expect(await browse("https://route.localhost")).toContain(page);
});

test("it serves again after a stop and a start", async () => {
  await cluster.kindred(["stop", "cluster"]);
  await cluster.kindred(["start", "cluster", "--ready"]);
  await expectPassing();
  await expectPages(ca);
});

test("a restored snapshot serves with the same CA", async () => {
  await cluster.kindred(["create", "snapshot", "served"]);
  await cluster.delete();
  const { stderr } = await cluster.kindred(["create", "cluster", "--from-snapshot", "served", "--ready"]);
  expect(stderr).toMatch(/Ingress: +http:\/\/localhost$/m);
  await expectPassing();
  expect(await authorityOf(cluster)).toBe(ca);
  await expectPages(ca);
});

test("it serves a pod on a node that is added, and outlasts that node", async () => {
  const worker = `${cluster.name}-worker`;
  const moveTo = async (node) => {
    await cluster.kubectl(["delete", "pod", "web", "--now", "--ignore-not-found"]);
    await serve(cluster, { text: "hello", node });
    await expectPages(ca);
  };
  await cluster.kindred(["create", "node"]);
  await moveTo(worker);
  await cluster.kindred(["delete", "node", worker]);
  await expectPassing();
  await moveTo(`${cluster.name}-control-plane`);
});

test("doctor fails while the controller does not run", async () => {
  expect(await ingressChecks(cluster)).toMatchObject([{ status: "ok" }]);
  await cluster.kubectl([
    "delete",
    "daemonset",
    "traefik",
    "--namespace=kindred-ingress",
    "--cascade=foreground",
  ]);
  expect(await ingressChecks(cluster)).toMatchObject([
    { status: "failed", message: expect.stringContaining("does not run") },
  ]);
});
