// For LAB_HOST=windows with LAB_EXTRAS=1, where each engine is on its usual named pipe.
import { join } from "node:path";
import { expect, test } from "vitest";
import { BUSYBOX_IMAGE, program } from "../../src/index.ts";

const CALLS = join(import.meta.dirname, "programs/pipe-calls.js");

test.for([
  ["docker", "npipe:////./pipe/docker_engine"],
  ["podman", "npipe:////./pipe/podman-machine-default"],
])("with no client, %s is reached at %s", async ([engine, pipe]) => {
  const env = { WINEPATH: "C:\\nodejs", WINDOWS_LIMIT: "2m" };
  const { stdout } = await program("on-windows")(["node.exe", CALLS, engine, BUSYBOX_IMAGE], { env });
  expect(stdout).toBe(pipe);
});
