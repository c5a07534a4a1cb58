import { expect, test } from "vitest";
import { BUSYBOX_IMAGE, createCluster, engineContents, program, testCluster } from "../../src/index.ts";
import { ingress, ingressChecks } from "../../src/ingress.ts";
import { serve } from "../../src/web-server.ts";
import { expectBothRoutes } from "../suites/ingress.ts";

test.for(["podman", "nerdctl"])("an Ingress and an HTTPRoute answer on %s", async (provider) => {
  // A network of its own goes with the cluster, and so meets no other engine's.
  const extensions = { ingress: true, network: { name: provider } };
  await using cluster = await createCluster({ name: provider, provider, extensions });
  await expectBothRoutes(cluster);
  expect(await ingressChecks(cluster)).toMatchObject([{ status: "ok" }]);
});

test("an IPv6 cluster with a worker serves on ::1, and leaves the CRDs to the user if asked", async () => {
  await using cluster = await createCluster({
    name: "six",
    config: { networking: { ipFamily: "ipv6" }, nodes: [{ role: "control-plane" }, { role: "worker" }] },
    extensions: { ingress: { gatewayApi: false, gatewayApiCrds: "/never/read" } },
  });
  await serve(cluster, { text: "hello" });
  await cluster.apply(ingress("app"));
  const patiently = ["--retry", "60", "--retry-delay", "1", "--retry-all-errors"];
  const { stdout } = await program("curl")([
    "--silent",
    "--fail",
    "--ipv6",
    ...patiently,
    "http://app.localhost",
  ]);
  expect(stdout).toBe("hello");
  expect((await cluster.get("crds")).items).toEqual([]);
  expect(await ingressChecks(cluster)).toMatchObject([
    { status: "ok", message: "Ingresses are served at http://localhost" },
  ]);
});

test("an image that is not Traefik's fails the create with the reason, and nothing is left", async () => {
  const cluster = testCluster({ name: "wrong", extensions: { ingress: { image: BUSYBOX_IMAGE } } });
  await expect(cluster.create()).rejects.toThrow(/the ingress controller keeps failing; .*--global/);
  expect(await engineContents()).toEqual({ containers: [], volumes: [] });
});
