import { expect, test } from "vitest";
import { createCluster, kindred, lines } from "../../src/index.ts";
import { expectPassing } from "../suites/ingress.ts";
import { BUILT, buildWithExtras, expectBuiltIn } from "../suites/build.ts";

test("an image built with all that a config needs makes its cluster with nothing to pull", async () => {
  const needed = lines(await kindred(["config", "images", "--ingress"]));
  expect(needed).toEqual([process.env.LAB_TRAEFIK_IMAGE]);
  const ca = await buildWithExtras("docker", needed);

  await using cluster = await createCluster({ name: "built", image: BUILT, args: ["--ingress"] });
  await expectPassing();
  await expectBuiltIn(cluster, ca);
});
