import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inNode } from "../../src/cluster-checks.ts";
import { startDatabase } from "../../src/databases.ts";
import { configFile, program, scratchDirectory, testCluster } from "../../src/index.ts";
import { expectVersion, LONG, NEW, placeOf, PREVIOUS_IMAGE, UPGRADE } from "../suites/upgrade.ts";

/** The path of bin/kindred.js in a built checkout of the last release. */
const RELEASED = process.env.E2E_RELEASED_KINDRED;

test.skipIf(!RELEASED)(
  "a cluster that the last release made is updated, and then upgraded",
  LONG,
  async () => {
    await using cluster = testCluster({ name: "aged" });
    const create = ["create", "cluster", "--name", cluster.name, "--image", PREVIOUS_IMAGE, "--ready"];
    await program(process.execPath, RELEASED)(create, { env: cluster.env });
    const database = await startDatabase(cluster, "aged-control-plane");
    await database.run("printf kept >/data/row");
    const place = await placeOf(cluster, ["control-plane"]);

    const hostPath = scratchDirectory();
    writeFileSync(join(hostPath, "file"), "mounted");
    const nodes = [
      { role: "control-plane", image: PREVIOUS_IMAGE, extraMounts: [{ hostPath, containerPath: "/host" }] },
    ];
    const config = configFile({ nodes, runtimeConfig: { "api/alpha": "false" } });
    await cluster.kindred(["update", "cluster", "--config", config]);
    await cluster.kindred(UPGRADE);

    await expectVersion(cluster, NEW);
    expect(await inNode(cluster, "control-plane", "cat /host/file")).toBe("mounted");
    expect(await inNode(cluster, "control-plane", "pgrep -a kube-apiserver")).toContain("api/alpha=false");
    expect(await database.run("cat /data/row")).toBe("kept");
    expect(await placeOf(cluster, ["control-plane"])).toEqual(place);

    await cluster.kindred(["create", "node", "--ready"]);
    await expectVersion(cluster, NEW);
  },
);
