import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import {
  fixtures,
  MACHINE,
  NODE_LABELS,
  scratchDirectory,
  stubClient,
  type Answer,
} from "../../provider-kit/test/stub-client.ts";
import { stubServer } from "../../provider-kit/test/stub-server.ts";
import podman from "../src/index.ts";
import { enclosingCidr, leaseRange } from "../src/networks.ts";
import { socketAddresses } from "../src/socket.ts";

const recorded = fixtures(import.meta.url);

function overStub(answers: Record<string, Answer>) {
  const stub = stubClient("podman", { info: recorded("info"), ...answers });
  return { ...stub, provider: podman({ env: stub.env }) };
}

const row = recorded("ps");

// The synthetic rows follow ListContainer in podman's API reference, whose JSON has gained fields but kept these.
test.for([
  ["podman 5, recorded", row],
  [
    "podman 4, synthetic",
    { Id: row.Id, Names: row.Names, Labels: row.Labels, State: "running", Status: "Up 2 seconds ago" },
  ],
  ["podman 6, synthetic", { ...row, Status: "", FieldOfTheFuture: { any: [1] } }],
])("lists nodes in one call on %s", async ([, listed]) => {
  const unlabelled = { ...listed, Id: "other", Labels: null };
  const { provider, calls } = overStub({ ps: [listed, unlabelled] });
  expect(await provider.containers.list({ "io.x-k8s.kind.cluster": "" }, {})).toEqual([
    { id: row.Id, name: "kind-control-plane", running: true, labels: NODE_LABELS },
  ]);
  expect(calls()).toHaveLength(1);
});

test("reads a recorded container, and a synthetic one whose HostIp is empty", async () => {
  const blank = recorded("container");
  blank.NetworkSettings.Ports["6443/tcp"][0].HostIp = "";
  const { provider } = overStub({ "container inspect": [recorded("container"), blank] });
  expect(await provider.containers.inspect(["one", "two"], {})).toMatchObject([
    {
      networks: [{ name: "kind", ipv4: "10.72.0.2" }],
      ports: [{ hostAddress: "127.0.0.1", hostPort: 40002 }],
    },
    { ports: [{ hostAddress: "", hostPort: 40002 }] },
  ]);
});

test("a machine gets no process limit, no restart policy and an unrestricted volume", async () => {
  const { provider, argsOf, read } = overStub({ create: 'cat > "$HOME/env"' });
  await provider.containers.create(MACHINE, {});
  expect(argsOf("create")).toEqual(
    expect.arrayContaining(["--pids-limit=-1", "--mount=type=volume,target=/var,suid,exec,dev"]),
  );
  expect(argsOf("create")?.join(" ")).not.toMatch(/--restart|\/dev\/(fuse|mapper)/);
  expect(read("env")).toBe("container=podman\n");
});

// The recorded report, with the fields changed that podman-info(1) shows for such a host.
test("synthetic rootless host on cgroup v2 and btrfs", async () => {
  const info = recorded("info");
  Object.assign(info.host, {
    cgroupVersion: "v2",
    cgroupControllers: ["memory", "pids"],
    security: { rootless: true },
  });
  info.store.graphStatus["Backing Filesystem"] = "btrfs";
  const { provider, argsOf } = overStub({ info });
  expect(await provider.info({})).toMatchObject({
    rootless: true,
    cgroupVersion: 2,
    cgroupControllers: ["memory", "pids"],
  });
  await provider.containers.create(MACHINE, {});
  expect(argsOf("create")).toEqual(
    expect.arrayContaining(["--device=/dev/fuse", "--volume=/dev/mapper:/dev/mapper"]),
  );
});

test.for([
  ["netavark", true],
  ["cni", false],
])("with the %s backend, fixed addresses: %s", async ([networkBackend, fixedAddresses]) => {
  const info = recorded("info");
  Object.assign(info.host, { networkBackend });
  expect((await overStub({ info }).provider.info({})).capabilities).toMatchObject({ fixedAddresses });
});

test.for(["4.1.0", "4.10.0", "10.0.0"])("accepts podman %s", async (Version) => {
  const { provider } = overStub({ version: { Client: { Version } } });
  expect(await provider.ping({})).toMatchObject({ version: Version });
});

test.for(["3.4.4", "4.0.3"])("goes by the version of a remote engine, and refuses %s", async (Version) => {
  const { provider } = overStub({ version: { ...recorded("version"), Server: { Version } } });
  await expect(provider.ping({})).rejects.toMatchObject({
    code: "ENGINE_UNAVAILABLE",
    message: `podman ${Version} is too old`,
  });
});

test.for([
  ["haproxy:3.0", "docker.io/library/haproxy:3.0"],
  ["kindest/node:v1.34.0@sha256:abc", "docker.io/kindest/node@sha256:abc"],
  ["localhost/app", "localhost/app"],
  ["registry:5000/app@sha256:abc", "registry:5000/app@sha256:abc"],
  ["registry.example/app:1", "registry.example/app:1"],
] as const)("pulls %s as %s", async ([reference, pulled]) => {
  const { provider, argsOf } = overStub({});
  await provider.images.pull(reference, {});
  expect(argsOf("pull")?.at(-1)).toBe(pulled);
});

test("a dynamic range survives podman's form of it", () => {
  fc.assert(
    fc.property(fc.integer({ min: 8, max: 30 }), fc.integer({ min: 16, max: 126 }), (bits4, bits6) => {
      for (const cidr of [`10.0.0.0/${bits4}`, `fc00::/${bits6}`]) {
        const { start_ip, end_ip } = leaseRange(cidr);
        expect(enclosingCidr(start_ip, end_ip)).toBe(cidr);
      }
    }),
    { seed: 1 },
  );
});

describe("sockets", () => {
  test("CONTAINER_HOST is the only one tried", () => {
    expect(socketAddresses({ CONTAINER_HOST: "unix:///mine", DOCKER_HOST: "unix:///other" })).toEqual([
      "unix:///mine",
    ]);
  });

  test("the user's own comes before root's", () => {
    expect(socketAddresses({ XDG_RUNTIME_DIR: "/run/user/1" })).toEqual([
      "unix:///run/user/1/podman/podman.sock",
      "unix:///run/podman/podman.sock",
      "unix:///var/run/docker.sock",
    ]);
  });
});

test("off Linux, a provider keeps to the connection that was the default at its first call", async ({
  onTestFinished,
}) => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  onTestFinished(() => platform.mockRestore());
  const { provider, read } = overStub({
    "system connection list": [
      { Name: "machine", URI: "ssh://core@127.0.0.1:50000/run/podman/podman.sock", Default: false },
      { Name: "far", URI: "ssh://me@engine.invalid:22/run/podman/podman.sock", Default: true },
    ],
    ps: 'echo "$CONTAINER_CONNECTION ${CONTAINER_HOST-unset}" >"$HOME/used"',
  });
  await provider.containers.list({}, {});
  expect(read("used")).toBe("far unset\n");
  expect(await provider.info({})).toMatchObject({
    host: "engine.invalid",
    capabilities: { publishesLocally: false },
  });
});

test("a pull over the socket carries what `podman login` stored", async () => {
  const logins = [];
  const CONTAINER_HOST = await stubServer(({ url, headers }, response) => {
    if (url.includes("/images/create")) logins.push(JSON.parse(atob(headers["x-registry-auth"])));
    response.end(JSON.stringify({ Version: "5.4.2", Components: [{ Name: "Podman Engine" }] }));
  });
  const XDG_CONFIG_HOME = scratchDirectory();
  mkdirSync(join(XDG_CONFIG_HOME, "containers"));
  const auths = { "registry.test": { auth: btoa("me:secret") } };
  writeFileSync(join(XDG_CONFIG_HOME, "containers", "auth.json"), JSON.stringify({ auths }));
  const env = {
    CONTAINER_HOST,
    XDG_CONFIG_HOME,
    XDG_RUNTIME_DIR: scratchDirectory(),
    HOME: scratchDirectory(),
  };
  await podman({ env }).images.pull("registry.test/app", {});
  expect(logins).toEqual([{ serveraddress: "registry.test", username: "me", password: "secret" }]);
});
