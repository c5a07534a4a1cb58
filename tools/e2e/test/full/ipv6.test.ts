import { expect, test } from "vitest";
import { eventually, useCluster } from "../../src/index.ts";
import { serve } from "../../src/web-server.ts";
import { expectHostAnswers } from "../suites/host-name.ts";

// The plain path, and the smallest control plane that is allowed, ride along.
const cluster = useCluster({
  name: "six",
  config: { networking: { ipFamily: "ipv6" } },
  extensions: { plain: true, resources: { "control-plane": { cpus: 1, memory: "1Gi" } } },
});

test("nodes and pods reach the host by its name", () => expectHostAnswers(cluster));

test("an added port listens on the IPv6 loopback", async () => {
  await serve(cluster, { text: "over IPv6", nodePort: 30080 });
  await cluster.kindred(["create", "port", "18080:30080"]);
  await eventually(async () => {
    const response = await fetch("http://[::1]:18080/", { signal: AbortSignal.timeout(2000) });
    expect(await response.text()).toBe("over IPv6\n");
  });
});
