import { expect, test } from "vitest";
import { testCluster } from "../../src/index.ts";
import { expectBothRoutes } from "../suites/ingress.ts";

test("an Ingress and an HTTPRoute answer on rootless podman, on ports 8080 and 8443", async () => {
  await using cluster = testCluster({ name: "rootless", provider: "podman", args: ["--ingress"] });
  expect((await cluster.create()).stderr).toMatch(/Ingress: +http:\/\/localhost:8080$/m);
  await expectBothRoutes(cluster, [8080, 8443]);
});
