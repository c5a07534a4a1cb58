import { homedir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { asUser, scratch } from "../installed.ts";
import { serveFiles } from "../release.ts";
import { TOKEN } from "../runner.ts";
import { postAfterFailure } from "../stand-ins.ts";

const root = scratch();

test("with save_logs, the Action uploads the logs of a failed job", async () => {
  const site = await serveFiles(root);
  onTestFinished(site.stop);
  const npm = Object.entries(process.env).filter(([name]) =>
    /^(npm_config_registry|NODE_EXTRA_CA_CERTS)$/i.test(name),
  );
  const { exitCode, log, artifacts, calls } = await postAfterFailure(
    site,
    { save_logs: true },
    {
      ...Object.fromEntries(npm),
      npm_config_userconfig: join(homedir(), ".npmrc"),
      npm_config_cache: (await asUser()`npm config get cache`).stdout,
      npm_config_prefer_offline: "true",
      // The library takes most other names for GitHub Enterprise Server, and refuses.
      GITHUB_SERVER_URL: "http://github.localhost",
    },
  );
  expect(log).not.toMatch(new RegExp(`::(warning|error)|${TOKEN}`));
  expect(log).toContain("::add-mask::secret");
  expect([...artifacts.keys()]).toEqual([expect.stringMatching(/^kindred-logs-ci-\w+$/)]);
  expect([...artifacts.values()][0].toString("latin1")).toMatch(/^PK[^]*node\/kubelet\.log/);
  expect([exitCode, calls]).toEqual([0, expect.stringContaining("delete cluster")]);
});
