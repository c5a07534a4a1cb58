import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout } from "../../workspace.js";
import { asUser, inLab, scratch } from "../installed.ts";
import { blocksOf } from "../pages.ts";

const root = scratch();
const [build, use] = blocksOf("extending/writing-a-provider.md", "sh");

test.skipIf(process.env.INSTALL_TESTS_WITHOUT_LAB)(
  "a copy of the example provider, made by the page's steps, passes the conformance suite in the lab",
  async () => {
    const steps = build.code.replaceAll("~/", '"$0"/');
    await asUser()("bash", ["-euo", "pipefail", "-c", steps, root], { cwd: checkout });
    const { stdout } = await inLab(
      join(root, "my-provider"),
      `docker tag "$LAB_BUSYBOX_IMAGE" busybox:1.37; export NO_COLOR=1; exec 2>&1\n${use.code}`,
    );
    expect(stdout).toMatch(/Tests +\d\d passed.*Installed the provider "example".*No kind clusters found/s);
  },
);
