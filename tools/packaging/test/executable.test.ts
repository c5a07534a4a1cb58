// What needs no engine. The executable and the Action create clusters in tools/e2e/test/full.
import { existsSync, mkdirSync, readdirSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checkout } from "../workspace.js";
import { asUser, scratch } from "./installed.ts";
import { buildExecutable, publishRelease, serveFiles, version } from "./release.ts";
import { action, publishKubectl, startJob } from "./runner.ts";

const root = scratch();
const run = asUser({ PATH: "/nowhere", HOME: root });
let executable;

beforeAll(async () => {
  executable = await buildExecutable(join(root, "my bin"));
});

test("it is one file, which passes the release's smoke test", async () => {
  expect(readdirSync(join(root, "my bin"))).toEqual(["kindred"]);
  const smoke = await run(process.execPath, [join(checkout, "tools/packaging/smoke.js"), executable]);
  expect(smoke.stdout).toMatch(/works$/);
  expect((await run(executable, ["get", "plugins"])).stderr).toBe("");
});

test("its shim is a link that answers as kind, and replaces no other program unasked", async () => {
  const shim = join(root, "shim/kind");
  for (let time = 0; time < 2; time++) await run(executable, ["install", "kind-shim", join(root, "shim")]);
  expect(readlinkSync(shim)).toBe(executable);
  expect((await run(shim, ["--version"])).stdout).toMatch(/^kind version \d/);

  mkdirSync(join(root, "taken"));
  writeFileSync(join(root, "taken/kind"), "the real one");
  await expect(run(shim, ["install", "kind-shim", join(root, "taken")])).rejects.toThrow("--force");
});

test("bash completes its addons' flags", async () => {
  const script = `source <(kindred completion bash)
    COMP_LINE='kindred create cluster --cloud'; COMP_POINT=\${#COMP_LINE}; __kindred_complete; echo "$COMPREPLY"`;
  const { stdout } = await run("/bin/bash", ["-c", script], { env: { PATH: join(root, "my bin") } });
  expect(stdout).toBe("--cloud-provider");
});

describe("the Action", () => {
  const KIND_ACTION =
    "version config kubeconfig node_image cluster_name wait verbosity kubectl_version registry registry_image " +
    "registry_name registry_port registry_enable_delete install_only ignore_failed_clean cloud_provider";
  let site;

  beforeAll(async () => {
    site = await serveFiles(join(root, "site"));
    writeFileSync(join(root, "wrapper"), `#!/bin/sh\nexec "${executable}" "$@"\n`);
    await publishRelease(site, join(root, "wrapper"), "me/kindred/releases/download");
    publishKubectl(site, "#!/bin/sh\necho the kubectl\n");
    publishKubectl(site, "#!/bin/sh\necho the older kubectl\n", undefined, "v1.27.3");
    publishKubectl(site, "changed", "0".repeat(64), "v1.30.0");
  });
  afterAll(() => site?.stop());

  const atTag = (inputs) =>
    startJob(
      root,
      site,
      { mirror: "", install_only: true, ...inputs },
      { GITHUB_ACTION_REF: `v${version}`, GITHUB_ACTION_REPOSITORY: "me/kindred" },
    );

  test("it has the inputs of helm/kind-action", () => {
    expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(KIND_ACTION.split(" ")));
  });

  test("at a release's tag it downloads that release once, whatever version of kind is named", async () => {
    const job = atTag({ version: "v0.31.0", kubectl_version: "1.35.0", provider: "podman" });
    expect(await job.main()).toMatchObject({ exitCode: 0, outputs: {} });
    expect(await job.run("kindred", "version", "-q")).toBe(version);
    expect(await job.run("kubectl")).toBe("the kubectl");
    expect(await job.run("printenv", "KINDRED_PROVIDER")).toBe("podman");

    site.requests.length = 0;
    expect(await job.main()).toMatchObject({ exitCode: 0 });
    expect(await job.post("failure")).toMatchObject({ exitCode: 0, log: "" });
    expect(site.requests).toEqual([]);
  });

  test.each([
    [{}, "v1.35.0", "the kubectl"],
    [{ version: "v0.20.0" }, "v1.27.3", "the older kubectl"],
  ])(
    "with %j, later steps get Kubernetes %s, as from that kind, and its kubectl",
    async (inputs, tag, kubectl) => {
      const job = atTag(inputs);
      expect(await job.main()).toMatchObject({ exitCode: 0 });
      expect(await job.run("printenv", "KINDRED_DEFAULT_IMAGE")).toMatch(`kindest/node:${tag}@sha256:`);
      expect(await job.run("kubectl")).toBe(kubectl);
    },
  );

  test.each([
    ["v1.30.0", "The checksum of kubectl v1.30.0 is wrong"],
    ["v9.9.9", "Cannot download kubectl v9.9.9"],
  ])("kubectl %s is refused, and is not kept", async (kubectl_version, message) => {
    const job = atTag({ kubectl_version });
    expect(await job.main()).toMatchObject({
      exitCode: 1,
      log: expect.stringContaining(`::error::${message}`),
    });
    const kept = readdirSync(join(job.tools, "kindred-kubectl"), { recursive: true });
    expect(kept.filter((path) => path.includes("kubectl"))).toEqual([]);
  });

  test.each([
    [{ registry: "yes" }, 'registry is "yes", but must be true or false'],
    [{ registry: true, registry_name: "a b" }, "must be a host name"],
    [{ registry: true, registry_port: 70000 }, "at most 65535"],
    [{ kubernetes_version: 1.3 }, "YAML drops the last 0"],
    [{ kubectl_version: "1.35" }, "a full version"],
    [{ version: "v0.11.1" }, "a release of kind from v0.15.0"],
    [{ save_logs: "no" }, "true or false"],
  ])("%j fails before anything is installed", async (inputs, message) => {
    const job = atTag(inputs);
    const { exitCode, log } = await job.main();
    expect([exitCode, log]).toEqual([1, expect.stringMatching(/^::error::The input .*$/)]);
    expect(log).toContain(message);
    expect(existsSync(join(job.tools, "kindred"))).toBe(false);
  });
});
