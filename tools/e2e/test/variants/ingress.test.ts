import { expect, test } from "vitest";
import { testCluster } from "../../src/index.ts";
import { ingress, sendUntil } from "../../src/ingress.ts";
import { serve } from "../../src/web-server.ts";
import { expectBothRoutes } from "../suites/ingress.ts";

const { LAB_KUBERNETES } = process.env;
const cluster = testCluster({ name: "variant", args: ["--ingress"] });

if (Number(LAB_KUBERNETES.split(".")[1]) >= 31) {
  test(`an Ingress and an HTTPRoute answer on Kubernetes ${LAB_KUBERNETES}`, async ({ onTestFinished }) => {
    onTestFinished(() => cluster.delete());
    await cluster.create();
    await expectBothRoutes(cluster);
  });
} else {
  test(`Kubernetes ${LAB_KUBERNETES} serves Ingresses only, and the create says so`, async ({
    onTestFinished,
  }) => {
    onTestFinished(() => cluster.delete());
    expect((await cluster.create()).stderr).toContain("The Gateway API needs Kubernetes 1.31 or later");
    await serve(cluster, { text: "hello" });
    await cluster.apply(ingress("app"));
    expect((await sendUntil(200, "http://app.localhost")).body).toBe("hello\n");
    expect((await cluster.get("crds")).items).toEqual([]);
  });
}
