// For LAB_HOST=desktop. The one test on a stand-in for a Mac that every run makes, so it is kept short.
import { expect, test } from "vitest";
import { createCluster } from "../../src/index.ts";

test("an ordinary user creates a cluster through docker's context, and reaches it only by its ports", async () => {
  expect(process.getuid()).toBe(501);
  await using cluster = await createCluster({ name: "desk", ready: false });
  expect((await cluster.kubectl(["get", "--raw", "/livez/ping"])).stdout).toBe("ok");

  // A second way to the API server shows where an added port leads.
  await cluster.kindred(["create", "port", "16443:6443"]);
  const ping = ["get", "--raw", "/livez/ping", "--server", "https://127.0.0.1:16443"];
  expect((await cluster.kubectl(ping)).stdout).toBe("ok");

  const low = await cluster.kindred(["create", "port", "81:6443"], { reject: false });
  expect(low.exitCode).toBe(1);
  expect(low.stderr).toContain("closed to your user");
  expect(low.stderr).not.toContain("in use");
});
