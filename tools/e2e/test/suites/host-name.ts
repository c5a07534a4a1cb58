import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished } from "vitest";
import { kindred } from "../../src/index.ts";

/** For the lab only: it has no route in, so only its own containers can reach this server. */
export async function expectHostAnswers(cluster, nodes = ["control-plane"]) {
  const server = createServer((_, response) => response.end("the host"));
  await once(server.listen(0), "listening");
  onTestFinished(() => void server.close());
  const url = `http://host.kindred.internal:${server.address().port}/`;
  for (const node of nodes) {
    const line = ["shell", "--name", cluster.name, node, "--", "curl", "-gsS", "--max-time", "10", url];
    expect((await kindred(line, { env: cluster.env })).stdout).toBe("the host");
  }
  expect(await cluster.runPod(`wget -qO- -T 10 ${url}`)).toBe("the host");
}
