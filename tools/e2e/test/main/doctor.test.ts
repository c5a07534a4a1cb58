import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { configFile, engineContents, inLab, kindred, NODE_IMAGE, program } from "../../src/index.ts";

const ip = program("ip");

async function doctor(provider: string, ...args: string[]) {
  const { stdout, exitCode } = await kindred(["doctor", "--provider", provider, "-o", "json", ...args], {
    reject: false,
  });
  const { checks } = JSON.parse(stdout) as { checks: { id: string; status: string; message: string }[] };
  return { exitCode, ...Object.fromEntries(checks.map((check) => [check.id, check])) };
}

// They add a route to the machine.
describe.runIf(inLab)("doctor (in the lab only)", () => {
  test.each(["docker", "podman", "nerdctl"])(
    "on %s it finds a clashing route, and leaves nothing behind",
    async (provider) => {
      await ip(["link", "add", "vpn0", "up", "type", "veth", "peer", "name", "vpn1"]);
      onTestFinished(async () => void (await ip(["link", "delete", "vpn0"])));
      await ip(["route", "add", "10.77.0.0/16", "dev", "vpn0"]);
      const config = configFile({}, { network: { name: "doctor", subnet: "10.77.3.0/24" } });
      const before = await engineContents(provider);

      expect(await doctor(provider, "--image", NODE_IMAGE, "--config", config)).toMatchObject({
        exitCode: 0,
        engine: { status: "ok", message: expect.stringContaining(provider) },
        inotify: { message: expect.stringMatching(/\d+ inotify instances/) },
        disk: { message: expect.stringMatching(/iB of disk space/) },
        subnets: { status: "warning", message: expect.stringContaining("10.77.0.0/16 on vpn0") },
      });
      expect(await engineContents(provider)).toEqual(before);
    },
  );

  test("a taken port fails it, and stops a create before any container exists", async () => {
    const server = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { port } = server.address() as AddressInfo;
    const args = ["--image", NODE_IMAGE, "--config", configFile({ networking: { apiServerPort: port } })];
    const before = await engineContents();

    expect(await doctor("docker", ...args)).toMatchObject({ exitCode: 1, ports: { status: "failed" } });
    const create = await kindred(["create", "cluster", "--name", "doctor", "--retain", ...args], {
      reject: false,
    });
    expect(create).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`${port}/tcp on 127.0.0.1 is already in use`),
    });
    expect(await engineContents()).toEqual(before);
  });

  test("an engine that does not answer fails it, with the reason", async () => {
    const { stdout, exitCode } = await kindred(["doctor", "--provider", "docker"], {
      env: { DOCKER_HOST: "unix:///tmp/no-such-engine.sock" },
      reject: false,
    });
    expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/^✗ engine .*no-such-engine/s)]);
  });
});
