// It runs as root, to change what systemd delegates to the guest's ordinary user.
import { mkdir, writeFile } from "node:fs/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { program } from "../../src/index.ts";

const systemctl = program("systemctl");
const DROP_INS = "/etc/systemd/system/user@.service.d";

async function delegate(controllers) {
  await mkdir(DROP_INS, { recursive: true });
  await writeFile(`${DROP_INS}/delegate.conf`, `[Service]\nDelegate=\nDelegate=${controllers}\n`);
  await systemctl(["daemon-reload"]);
  await systemctl(["stop", "user-1000.slice"]);
}

/** Runs kindred in a new login of the user's, with rootless docker started if it is the provider. */
function asUser(provider, ...args) {
  const script = `[ "$KINDRED_PROVIDER" != docker ] || systemctl --user start docker
    DOCKER_HOST=unix://$XDG_RUNTIME_DIR/docker.sock exec kindred "$@"`;
  const login = ["--login", "--whitelist-environment=KINDRED_PROVIDER", "user", "--", "-c", script, "bash"];
  return program("runuser")([...login, ...args], { env: { KINDRED_PROVIDER: provider }, reject: false });
}

// Only the user has an engine.
beforeAll(() => systemctl(["stop", "docker.socket", "podman.socket"]));

describe("when the cpu controller is not delegated, as before systemd 252", () => {
  beforeAll(() => delegate("memory pids"));

  test.each(["podman", "docker"])("doctor names it and the remedy on rootless %s", async (provider) => {
    const { exitCode, stdout } = await asUser(provider, "doctor");
    expect(stdout).toMatch(/✗ cgroups +The rootless engine cannot use the cpu cgroup controller/);
    expect(stdout).toContain(`"Delegate=yes" under [Service] in ${DROP_INS}/delegate.conf`);
    expect(exitCode).toBe(1);
  });

  test("create cluster refuses for the same reason", async () => {
    const { exitCode, stderr } = await asUser("podman", "create", "cluster");
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining("cannot use the cpu cgroup controller")]);
  });
});

describe("after the remedy", () => {
  beforeAll(() => delegate("yes"));

  test.each(["podman", "docker"])("doctor passes on rootless %s", async (provider) => {
    const { exitCode, stdout } = await asUser(provider, "doctor");
    expect(stdout).toMatch(/✓ cgroups +cgroup v2, with cpu, memory and pids delegated/);
    expect(exitCode).toBe(0);
  });
});
