import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BUSYBOX_IMAGE, createCluster, eventually, lines, scratchDirectory } from "../../src/index.ts";

test("the first connection out of the earliest pod on a node works, on an added node too", async () => {
  const server = createServer((_, response) => response.end("hello\n"));
  await once(server.listen(0), "listening");
  onTestFinished(() => void server.close());
  const script = `wget -qO- -T 30 http://172.30.0.1:${server.address().port}/ || echo lost; sleep 1d`;
  const labels = { app: "agent" };
  const containers = [{ name: "agent", image: BUSYBOX_IMAGE, command: ["sh", "-c", script] }];
  const template = { metadata: { labels }, spec: { tolerations: [{ operator: "Exists" }], containers } };
  const spec = { selector: { matchLabels: labels }, template };
  const file = join(scratchDirectory(), "agent.json");
  writeFileSync(
    file,
    JSON.stringify({ apiVersion: "apps/v1", kind: "DaemonSet", metadata: { name: "agent" }, spec }),
  );

  await using cluster = await createCluster({
    name: "outbound",
    extensions: { network: { name: "outbound", subnet: "172.30.0.0/16" }, manifests: [file] },
  });
  await cluster.kindred(["create", "node", "--ready"]);

  const printed = await eventually(async () => {
    const printed = lines(await cluster.kubectl(["logs", "--selector=app=agent"]));
    expect(printed).toHaveLength(2);
    return printed;
  });
  expect(printed).toEqual(["hello", "hello"]);
});
