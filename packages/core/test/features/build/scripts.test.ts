import { readdirSync } from "node:fs";
import { expect } from "vitest";
import start from "../../../src/features/build/scripts/start-containerd.sh";
import stop from "../../../src/features/build/scripts/stop-containerd.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const imageWith = (containerd) =>
  scratchFolder({
    "run/other": "",
    "bin/containerd": `#!/bin/sh\n${containerd}\n`,
    "bin/ctr": '#!/bin/sh\ntest -d "$KINDRED_ROOT/run/containerd"\n',
  });

onLinux("containerd is started and stopped, and nothing of it is left for the image", () => {
  const image = imageWith('mkdir "$KINDRED_ROOT/run/containerd" && exec sleep 60');
  expect(image.run(start, [image.path("run")]).status).toBe(0);
  expect(image.run(stop, [image.path("run")]).status).toBe(0);
  expect(readdirSync(image.path("run"))).toEqual(["other"]);
});

onLinux("a containerd that ends is reported with its last words", () => {
  const image = imageWith("echo 'exec format error'");
  expect(image.run(start, [image.path("run")])).toMatchObject({ status: 1, stderr: "exec format error\n" });
});
