// Runs on the engine at EXAMPLE_HOST, which must already hold both images.
import { describeConformance } from "@kindred/provider-kit/testing";
import example from "./src/index.js";

describeConformance("example", {
  provider: example(),
  image: "docker.io/library/busybox:1.37",
  otherImage: "docker.io/library/registry:2",
});
