import { mkdtempSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { packagesIn } from "../workspace.js";
import {
  asUser,
  emptyProject,
  inLab,
  providersOf,
  runInstalled,
  scratch,
  useCloudProvider,
} from "./installed.ts";
import { startRegistry } from "./registry.ts";

const root = scratch();
const example = packagesIn("examples").find(({ kindred }) => kindred?.provider);
const addonExample = packagesIn("examples").find(({ kindred }) => kindred?.addon);
const PUBLISHED = ["cli", "ccm", "core", "provider-kit", "provider-podman"].map((name) => `@kindred/${name}`);
const WITH_PODMAN = ["@kindred/cli", "@kindred/provider-podman"];
let registry;

beforeAll(async () => {
  const packages = packagesIn("packages", "apps").filter(({ name }) => PUBLISHED.includes(name));
  registry = await startRegistry(join(root, "registry"), [...packages, example, addonExample]);
});
afterAll(() => registry?.stop());

/** Our packages come from the registry on loopback, and their dependencies from the usual one. */
const fromRegistry = (manager) => `--${manager === "pnpm" ? "config." : ""}@kindred:registry=${registry.url}`;

/** An example's name has no scope, by which to point the package manager at our registry. */
const tarballOf = ({ name, version }) => `${registry.url}${name}/-/${name}-${version}.tgz`;

describe.each(["npm", "pnpm"])("in an empty project, with %s", (manager) => {
  let project, bin, kindred;
  // A hard link into pnpm's store changes whenever another install links that file, and tar then refuses it.
  const flags = manager === "pnpm" ? ["--config.package-import-method=copy"] : [];
  const add = (...names) =>
    asUser()(manager, ["add", ...names, ...flags, fromRegistry(manager)], { cwd: project });
  beforeEach(() => {
    project = emptyProject(mkdtempSync(join(root, `${manager}-`)));
    bin = join(project, "node_modules/.bin");
    kindred = join(bin, "kindred");
  });

  test("the command line alone says what to install", async () => {
    await add("@kindred/cli");
    expect(await runInstalled(kindred, ["get", "clusters"], { reject: false })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(
        /^ERROR: no provider plugin is installed\nInstall .*@kindred\/provider-podman/,
      ),
    });
  });

  test("with the podman plugin, it lists podman alone", async () => {
    await add(...WITH_PODMAN);
    expect(await providersOf(kindred)).toEqual(["podman"]);
  });

  test("installing the example addon adds its flag and its command", async () => {
    await add(...WITH_PODMAN, tarballOf(addonExample));
    expect((await runInstalled(kindred, ["create", "cluster", "--help"])).stdout).toContain("--hello [port]");
    expect((await runInstalled(kindred, ["get", "--help"])).stdout).toMatch(/hello +Print the address/);
  });

  test.skipIf(process.env.INSTALL_TESTS_WITHOUT_LAB)(
    "it creates a cluster with the example addon, in the lab",
    async () => {
      await add(...WITH_PODMAN, tarballOf(addonExample));
      expect(statSync(join(project, "node_modules/@kindred/cli/package.json")).nlink).toBe(1);
      const { stdout } = await inLab(
        project,
        `export PATH="$PWD/node_modules/.bin:$PATH"; cd /
        podman tag "$LAB_BUSYBOX_IMAGE" docker.io/library/busybox:1.37
        kindred create cluster --image "$LAB_NODE_IMAGE" --hello=18080; curl --silent --show-error "$(kindred get hello)"
        kubectl get nodes --output 'jsonpath={.items[*].spec.providerID}'; kindred delete cluster`,
      );
      expect(stdout).toBe("Hello from kindred\nkind://podman/kind/kind-control-plane");
    },
  );

  test("the example plugin is added, and @kindred/ccm is found beside it and finds it", async () => {
    await add(...WITH_PODMAN, tarballOf(example));
    expect(await providersOf(kindred)).toEqual(["podman", example.kindred.provider.name]);

    await expect(useCloudProvider(kindred)).rejects.toThrow("needs the package @kindred/ccm");
    await add("@kindred/ccm");
    expect((await useCloudProvider(kindred)).exitCode).toBe(0);
    const { stderr } = await runInstalled(join(bin, "kindred-ccm"), ["--provider", "absent"], {
      reject: false,
    });
    expect(stderr).toContain(`Choose one of podman, ${example.kindred.provider.name}`);
  });

  test("the library finds the plugins too", async () => {
    await add(...WITH_PODMAN, "@kindred/core");
    const program = join(project, "list.mjs");
    writeFileSync(
      program,
      `#!/usr/bin/env node
      import { listProviders } from "@kindred/core";
      console.log((await listProviders())[0].package);`,
      { mode: 0o755 },
    );
    expect((await runInstalled(program, [])).stdout).toBe("@kindred/provider-podman");
  });
});

describe.each(["npm", "pnpm"])("globally, with %s", (manager) => {
  test("the command line and its shim find a plugin that is installed later", async () => {
    const prefix = join(root, `global-${manager}`);
    const bin = join(prefix, "bin");
    const run = asUser({
      npm_config_prefix: prefix,
      PNPM_HOME: prefix,
      PATH: bin + delimiter + process.env.PATH,
    });
    for (const name of WITH_PODMAN) {
      await run(manager, ["add", "--global", name, fromRegistry(manager)], { cwd: root });
    }
    expect(await providersOf(join(bin, "kindred"))).toEqual(["podman"]);

    await runInstalled(join(bin, "kindred"), ["install", "kind-shim", join(prefix, "shim")]);
    expect(await providersOf(join(prefix, "shim/kind"))).toEqual(["podman"]);
  });
});
