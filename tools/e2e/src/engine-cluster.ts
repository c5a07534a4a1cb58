import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createWhenMissing, testCluster, type TestCluster } from "./cluster.ts";
import { engineContents } from "./engines.ts";
import { BUSYBOX_IMAGE, scratchDirectory } from "./environment.ts";
import { eventually } from "./eventually.ts";
import type { Transport } from "./transports.ts";

/** The life of a two-node cluster on one transport. `moreTests` declares tests that share the cluster. */
export function describeEngineCluster(
  transport: Transport,
  moreTests?: (cluster: TestCluster) => void,
): void {
  const { title, engine, env } = transport;
  describe(title, () => {
    // A network of its own goes with the cluster, and so meets no other engine's.
    const cluster = testCluster({
      name: "engines",
      provider: engine,
      env,
      args: ["--workers", "1"],
      extensions: { network: { name: "engines" } },
    });
    let before: Awaited<ReturnType<typeof engineContents>>;

    beforeAll(async () => {
      before = await engineContents(engine);
    });
    createWhenMissing(cluster);
    afterAll(() => cluster.delete());

    test("refuses a freshly built image, and runs it once it is loaded", async () => {
      const word = randomBytes(4).toString("hex");
      const image = `app:${word}`;
      await buildImage(cluster, image, word);
      const container = { name: "main", image, imagePullPolicy: "Never", command: ["cat", "/word"] };
      const spec = { nodeName: `${cluster.name}-worker`, restartPolicy: "Never", containers: [container] };
      const pod = (name: string): object => ({ apiVersion: "v1", kind: "Pod", metadata: { name }, spec });

      await cluster.apply(pod("before"));
      await eventually(async () => {
        expect(JSON.stringify(await cluster.get("pod", "before"))).toContain("ErrImageNeverPull");
      });

      await cluster.kindred(["load", "docker-image", image]);
      await cluster.apply(pod("after"));
      await eventually(async () => expect((await cluster.kubectl(["logs", "after"])).stdout).toBe(word));
    });

    moreTests?.(cluster);

    test("is deleted with nothing left", async () => {
      await cluster.delete();
      expect(await engineContents(engine)).toEqual(before);
      expect(await transport.provider.networks.inspect("engines", {})).toBeUndefined();
    });
  });
}

async function buildImage({ engine, provider }: TestCluster, image: string, word: string): Promise<void> {
  if (provider === "nerdctl") {
    // The lab has no BuildKit.
    await engine([
      "run",
      "--name",
      word,
      "--network=none",
      BUSYBOX_IMAGE,
      "sh",
      "-c",
      'echo "$0" > /word',
      word,
    ]);
    await engine(["commit", word, image]);
    await engine(["rm", word]);
    return;
  }
  const context = scratchDirectory();
  writeFileSync(join(context, "word"), `${word}\n`);
  writeFileSync(join(context, "Dockerfile"), `FROM ${BUSYBOX_IMAGE}\nCOPY word /word\n`);
  await engine(["build", "--quiet", "--tag", image, context]);
}
