import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BUSYBOX_IMAGE, NODE_IMAGE, program, scratchDirectory } from "../../src/index.ts";
import { build } from "../suites/build.ts";

const [OWN, BUILT] = ["own.test/node:1", "own.test/node:2"];

test.for(["docker", "podman"])("a build on %s keeps the start image's settings", async (provider) => {
  const engine = program(provider);
  const context = scratchDirectory();
  const settings = [
    'ENTRYPOINT ["/prepare", "a b"]',
    'CMD ["/sbin/init"]',
    "ENV NO_PROXY=corp.test",
    "STOPSIGNAL 37",
  ];
  writeFileSync(join(context, "Dockerfile"), [`FROM ${NODE_IMAGE}`, ...settings].join("\n"));
  await engine(["build", "--quiet", "--tag", OWN, context]);
  await build(provider, ["--from", OWN, "--image", BUILT, "--preload", BUSYBOX_IMAGE]);
  expect(JSON.parse((await engine(["image", "inspect", BUILT])).stdout)[0].Config).toMatchObject({
    Entrypoint: ["/prepare", "a b"],
    Cmd: ["/sbin/init"],
    Env: expect.arrayContaining(["NO_PROXY=corp.test"]),
    StopSignal: "37",
  });
  await engine(["rmi", BUILT, OWN]);
});
