import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { connect, createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import dockerProvider from "@kindred/provider-docker";
import { describe, expect, test } from "vitest";
import { BUSYBOX_IMAGE, kindred, podman, scratchDirectory } from "../../src/index.ts";
import { allTransports, pathWithout, transport } from "../../src/transports.ts";

// What the conformance suite leaves out because it needs the engine to be on this machine.
describe.for(allTransports())("$title", ({ provider }) => {
  const { containers } = provider;

  test("binds paths with commas, creates a missing source, and joins the host's network", async ({
    onTestFinished,
  }) => {
    const [existing, missing] = [join(scratchDirectory(), "a,b c"), join(scratchDirectory(), "not/yet")];
    mkdirSync(existing);
    writeFileSync(join(existing, "file"), "bound");
    const script =
      "cat /in,side/file > /out/copy; touch /in,side/new || echo read-only; readlink /proc/self/ns/net";
    const id = await containers.create(
      {
        name: "details",
        image: BUSYBOX_IMAGE,
        argv: ["sleep", "600"],
        network: { name: "host" },
        mounts: [
          { type: "bind", source: existing, target: "/in,side", readOnly: true },
          { type: "bind", source: missing, target: "/out" },
        ],
      },
      {},
    );
    onTestFinished(() => containers.remove(id, {}));
    await containers.start(id, {});

    const { stdout } = await containers.exec(id, { argv: ["sh", "-c", script] }, {});

    expect(stdout).toBe(`read-only\n${readlinkSync("/proc/self/ns/net")}\n`);
    expect(readFileSync(join(missing, "copy"), "utf8")).toBe("bound");
  });

  test("refuses a path with a colon before making anything", async () => {
    const source = join(scratchDirectory(), "a:b");
    const mounts = [{ type: "bind", source, target: "/in" }] as const;
    await expect(containers.create({ name: "colon", image: BUSYBOX_IMAGE, mounts }, {})).rejects.toThrow(
      /a:b.*colons/,
    );
    expect([existsSync(source), await containers.inspect(["colon"], {})]).toEqual([false, []]);
  });
});

test.for(["CLI", "socket"] as const)("podman's %s finds a local build by its short name", async (through) => {
  await podman(["tag", BUSYBOX_IMAGE, "short:dev"]);
  const image = await transport("podman", through).provider.images.inspect("short:dev", {});
  await podman(["untag", BUSYBOX_IMAGE, "localhost/short:dev"]);
  expect(image?.names).toContain("localhost/short:dev");
});

describe("a docker that is really podman", () => {
  const shims = {
    wrapper: (path: string, real: string) =>
      writeFileSync(path, `#!/bin/sh\nexec ${real} "$@"\n`, { mode: 0o755 }),
    symlink: (path: string, real: string) => symlinkSync(real, path),
  };

  async function providers(env: Record<string, string>) {
    const { stdout } = await kindred(["get", "providers", "--output", "json"], { env });
    return Object.fromEntries(JSON.parse(stdout).map((entry: { name: string }) => [entry.name, entry]));
  }

  test.for(Object.entries(shims))("is found out as a %s", async ([, install]) => {
    const PATH = pathWithout("docker", "nerdctl");
    install(join(PATH, "docker"), join(PATH, "podman"));
    expect(await providers({ PATH })).toMatchObject({
      docker: { usable: false, reason: expect.stringContaining("is really podman") },
      podman: { usable: true, engine: { via: "podman" } },
    });
  });

  test.for([["podman"], ["podman", "docker"]])(
    "is found out behind DOCKER_HOST, without %s",
    async (hidden) => {
      const DOCKER_HOST = "unix:///run/podman/podman.sock";
      expect(await providers({ PATH: pathWithout(...hidden), DOCKER_HOST })).toMatchObject({
        docker: { usable: false, reason: expect.stringContaining("is really podman") },
        podman: { usable: true, engine: { via: DOCKER_HOST } },
      });
    },
  );
});

test("streams a command's input over tcp", async ({ onTestFinished }) => {
  const relay = createServer({ allowHalfOpen: true }, (client) => {
    const engine = connect({ path: "/run/docker.sock", allowHalfOpen: true });
    client.on("error", () => engine.destroy()).pipe(engine);
    engine.on("error", () => client.destroy()).pipe(client);
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  onTestFinished(() => void relay.close());
  const DOCKER_HOST = `tcp://127.0.0.1:${(relay.address() as AddressInfo).port}`;
  const { containers } = dockerProvider({ env: { PATH: "", DOCKER_HOST } });

  const id = await containers.create({ name: "tcp", image: BUSYBOX_IMAGE, argv: ["sleep", "600"] }, {});
  onTestFinished(() => containers.remove(id, {}));
  await containers.start(id, {});

  expect(await containers.exec(id, { argv: ["wc", "-c"], stdin: "12345" }, {})).toMatchObject({
    stdout: "5\n",
  });
});
