import { expect, test } from "vitest";
import { inLab } from "../../src/index.ts";
import { withKwokctl } from "../../src/kwok.ts";

test.runIf(inLab)(
  "kwokctl runs on podman through the kind shim, with no docker (in the lab only)",
  async () => {
    await withKwokctl("podman", async ({ kubectl }) => {
      const { stdout } = await kubectl(["config", "view", "--minify", "--output", "jsonpath={..server}"]);
      expect(stdout).toMatch(/^https:\/\/[\d.]+:\d+$/);
    });
  },
);
