import { describeConformance } from "@kindred/provider-kit/testing";
import example from "../../../../examples/provider-example/src/index.ts";
import { BUSYBOX_IMAGE } from "../../src/index.ts";

describeConformance("the example provider", {
  provider: example({ env: { EXAMPLE_HOST: "unix:///var/run/docker.sock" } }),
  image: BUSYBOX_IMAGE,
  otherImage: "docker.io/library/registry:2",
});
