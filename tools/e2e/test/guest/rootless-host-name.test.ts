import { test } from "vitest";
import { createCluster } from "../../src/index.ts";
import { expectHostAnswers } from "../suites/host-name.ts";

test.for(["docker", "podman"])(
  "nodes and pods on rootless %s reach the host by its name",
  async (provider) => {
    await using cluster = await createCluster({ name: "rootless", provider });
    await expectHostAnswers(cluster);
  },
);
