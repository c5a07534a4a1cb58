import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import dockerProvider from "@kindred/provider-docker";
import { deleteTestClusters } from "@kindred/testing";
import { expect, test } from "vitest";
import {
  CHECKOUT,
  docker,
  engineContents,
  lines,
  NODE_IMAGE,
  program,
  scratchDirectory,
} from "../../src/index.ts";

const vitest = (directory, env) =>
  program(join(CHECKOUT, "node_modules/.bin/vitest"))(["run"], {
    cwd: join(CHECKOUT, directory),
    env: { NODE_IMAGE, CI: "", NO_COLOR: "1", ...env },
    reject: false,
  });
const nodes = async () => lines(await docker(["ps", "--format", "{{.Names}} {{.ID}}"])).sort();

test(
  "each worker gets a cluster, later runs reuse them, and a failed test's logs are kept",
  { timeout: 600_000 },
  async () => {
    const before = await engineContents();
    const first = await vitest("examples/operator-tests");
    expect(first.stdout, first.stderr).toContain("4 passed");
    const made = await nodes();
    expect(made.map((line) => line.split(" ")[0])).toEqual(
      [1, 2].map((slot) => `kindred-test-teams-${slot}-control-plane`),
    );

    const LOGS = scratchDirectory();
    const second = await vitest("tools/e2e/test/fixtures/failing", { LOGS });
    expect(second.stdout, second.stderr).toContain("1 failed | 1 passed");
    expect(readdirSync(LOGS)).toEqual([expect.stringContaining("suite-js-fails-on-purpose")]);
    const kept = join(LOGS, readdirSync(LOGS)[0]);
    expect(second.stderr).toContain(kept);
    expect(existsSync(join(kept, "kindred-test-teams-1-control-plane/kubelet.log"))).toBe(true);
    expect(await nodes()).toEqual(made);

    expect(await deleteTestClusters({ name: "teams", provider: dockerProvider() })).toHaveLength(2);
    expect(await engineContents()).toEqual(before);
  },
);
