import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { kind, scratchDirectory, testCluster } from "../../src/index.ts";
import { BUILT, buildWithExtras, expectBuiltIn } from "../suites/build.ts";

const config = join(scratchDirectory(), "kind.yaml");
writeFileSync(
  config,
  readFileSync(process.env.LAB_KIND_CONFIG, "utf8").replace(process.env.LAB_NODE_IMAGE, BUILT),
);

test.for(["docker", "podman", "nerdctl"])(
  "%s builds an image that kindred and the real kind boot",
  { timeout: 900_000 },
  async (provider, { onTestFinished }) => {
    const ca = await buildWithExtras(provider);
    const cluster = testCluster({ name: provider, provider, image: BUILT });
    onTestFinished(async () => {
      await cluster.delete();
      // The engines' networks of this name would ask for the same IPv6 range.
      await cluster.engine(["network", "rm", "kind"]);
    });
    await cluster.create();
    await expectBuiltIn(cluster, ca);
    await cluster.delete();

    const env = { ...cluster.env, KIND_EXPERIMENTAL_PROVIDER: provider };
    await kind(["create", "cluster", "--name", provider, "--config", config], { env });
    await expectBuiltIn(cluster, ca);
  },
);
