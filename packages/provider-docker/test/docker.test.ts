import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  fixtures,
  MACHINE,
  NODE_LABELS,
  scratchDirectory,
  stubClient,
  type Answer,
} from "../../provider-kit/test/stub-client.ts";
import { stubServer } from "../../provider-kit/test/stub-server.ts";
import docker from "../src/index.ts";
import { readClientSettings } from "../src/settings.ts";
import { socketAddresses } from "../src/socket.ts";

const recorded = fixtures(import.meta.url);

function overStub(answers: Record<string, Answer>) {
  const stub = stubClient("docker", { info: recorded("info"), ...answers });
  return { ...stub, provider: docker({ env: stub.env }) };
}

describe("recorded from docker 26", () => {
  test("lists nodes in one call", async () => {
    const { provider, calls } = overStub({ ps: recorded("ps") });
    expect(await provider.containers.list({ "io.x-k8s.kind.cluster": "" }, {})).toMatchObject([
      { name: "kind-control-plane", running: true, labels: NODE_LABELS },
    ]);
    expect(calls()).toEqual(["context show", expect.stringMatching(/^ps /)]);
  });

  test("asks for the engine's facts once", async () => {
    const { provider, calls } = overStub({ version: recorded("version") });
    await Promise.all([provider.info({}), provider.info({})]);
    expect(await provider.info({})).toMatchObject({
      architecture: "amd64",
      rootless: false,
      cgroupVersion: 1,
    });
    expect(calls()).toEqual(["context show", expect.stringMatching(/^info /)]);
    expect((await provider.ping({})).version).toMatch(/^26\.1/);
  });
});

// The recorded reports, with the fields changed that the Engine API reference gives for GET /info.
describe("synthetic hosts", () => {
  const rootless = {
    CgroupVersion: "2",
    CgroupDriver: "systemd",
    SecurityOptions: ["name=seccomp,profile=builtin", "name=rootless"],
  };
  const xfs = { DriverStatus: [["Backing Filesystem", "xfs"]] };

  test.for([
    ["a plain one", {}, []],
    ["rootless", { ...rootless, ...xfs }, ["--device=/dev/fuse"]],
    ["on xfs", xfs, ["--volume=/dev/mapper:/dev/mapper"]],
    ["with remapped users", { SecurityOptions: ["name=userns"] }, ["--userns=host"]],
  ] as const)("a machine gets what it needs on %s", async ([, fields, expected]) => {
    const { provider, argsOf } = overStub({ info: { ...recorded("info"), ...fields } });
    await provider.containers.create(MACHINE, {});
    expect(argsOf("create")?.filter((flag) => /\/dev\/|userns/.test(flag))).toEqual(expected);
    expect(argsOf("create")).toEqual(
      expect.arrayContaining([
        "--privileged",
        "--tty",
        "--init=false",
        "--cgroupns=private",
        "--restart=on-failure:1",
      ]),
    );
  });

  test.for([
    [{ CPUShares: false, CPUSet: false }, ["memory", "pids"]],
    [{ CgroupDriver: "none" }, []],
  ])(
    "rootless on cgroup v2 reports the controllers that it may use (%#)",
    async ([fields, cgroupControllers]) => {
      const { provider } = overStub({ info: { ...recorded("info"), ...rootless, ...fields } });
      expect(await provider.info({})).toMatchObject({ rootless: true, cgroupVersion: 2, cgroupControllers });
    },
  );

  test("the daemon's proxy password stays out of the report", async () => {
    const { provider } = overStub({
      info: { ...recorded("info"), HttpProxy: "http://me:hunter2@proxy:3128" },
    });
    expect(JSON.stringify(await provider.info({}))).not.toContain("hunter2");
  });
});

// The label is the one that kind's docker provider reads.
test("synthetic Docker Desktop: the address in its label is the one to dial", async () => {
  const container = recorded("container");
  container.Config.Labels["desktop.docker.io/ports/6443/tcp"] = "[::1]:45000";
  const { provider } = overStub({ "container inspect": [container] });
  const [found] = await provider.containers.inspect(["node"], {});
  expect(found?.ports).toEqual([
    { containerPort: 6443, protocol: "tcp", hostAddress: "::1", hostPort: 45000 },
  ]);
});

// The wording is that of moby's daemon before version 25.
test.for([
  ["the one in use", { bbb: { node: {} } }, "bbb"],
  ["the lowest ID", {}, "aaa"],
] as const)("synthetic duplicate networks: keeps %s", async ([, users, kept]) => {
  const networks = new Map(
    ["ccc", "aaa", "bbb"].map((Id) => [Id, { Id, Name: "kind", Containers: (users as never)[Id] }]),
  );
  networks.set("000", { Id: "000", Name: "kind-other", Containers: undefined as never });
  const DOCKER_HOST = await stubServer(({ method, url = "" }, response) => {
    const id = url.split("/")[2] ?? "";
    if (method === "DELETE") networks.delete(id);
    if (id === "kind")
      response.writeHead(400).end('{"message":"network kind is ambiguous (3 matches found based on name)"}');
    else
      response.end(
        JSON.stringify(
          url === "/version" ? { Version: "24.0.9" } : id ? networks.get(id) : [...networks.values()],
        ),
      );
  });
  const network = await docker({ env: { PATH: "", HOME: scratchDirectory(), DOCKER_HOST } }).networks.inspect(
    "kind",
    {},
  );
  expect(network?.id).toBe(kept);
  expect([...networks.keys()]).toEqual([kept, "000"]);
});

describe("the client's settings", () => {
  function home(files: Record<string, object>) {
    const HOME = scratchDirectory();
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(HOME, ".docker", name)), { recursive: true });
      writeFileSync(join(HOME, ".docker", name), JSON.stringify(content));
    }
    return HOME;
  }
  const REMOTE = "tcp://engine.invalid:2375";
  const files = {
    "config.json": {
      currentContext: "far",
      proxies: { default: { httpProxy: "usual" }, [REMOTE]: { httpsProxy: "far" } },
    },
    [`contexts/meta/${createHash("sha256").update("far").digest("hex")}/meta.json`]: {
      Endpoints: { docker: { Host: REMOTE } },
    },
  };

  test("give the proxy of the current context's host, or else the default one", async () => {
    const HOME = home(files);
    expect(await readClientSettings({ HOME })).toEqual({
      host: REMOTE,
      context: "far",
      isCertain: true,
      proxy: { httpsProxy: "far" },
    });
    expect((await readClientSettings({ HOME, DOCKER_HOST: "unix:///other" })).proxy).toEqual({
      httpProxy: "usual",
    });
  });

  test("are not certain of a context that they cannot find", async () => {
    expect((await readClientSettings({ HOME: home(files), DOCKER_CONTEXT: "absent" })).isCertain).toBe(false);
  });

  test("keep a provider to the context that was current at its first call", async () => {
    const { env, read } = stubClient("docker", {
      "context show": 'cat "$HOME/current"',
      ps: 'echo "$DOCKER_CONTEXT" >>"$HOME/used"',
    });
    const provider = docker({ env });
    for (const context of ["first", "second"]) {
      writeFileSync(join(env.HOME, "current"), context);
      await provider.containers.list({}, {});
    }
    expect(read("used")).toBe("first\nfirst\n");
    expect((await provider.locate({})).variables).toEqual({ DOCKER_CONTEXT: "first", DOCKER_HOST: "" });
  });

  test("name a remote engine's host on the ports that are open on all its addresses", async () => {
    const container = recorded("container");
    const bindings = ["0.0.0.0", "127.0.0.1"].map((HostIp, index) => ({ HostIp, HostPort: `700${index}` }));
    container.NetworkSettings.Ports = container.HostConfig.PortBindings = { "6443/tcp": bindings };
    const { env } = stubClient("docker", { "container inspect": [container] });
    const [{ ports }] = await docker({ env: { ...env, DOCKER_HOST: REMOTE } }).containers.inspect(
      ["node"],
      {},
    );
    expect(ports.map(({ remoteHost }) => remoteHost)).toEqual(["engine.invalid", undefined]);
  });

  test("refuse TLS without its certificates, and name the folder", async () => {
    const env = { HOME: home({}), DOCKER_HOST: REMOTE, DOCKER_TLS_VERIFY: "1" };
    await expect(docker({ env }).ping({})).rejects.toThrow(`${join(env.HOME, ".docker")} holds no ca.pem`);
  });

  test("keep their context when another setting is null", async () => {
    const HOME = home({ ...files, "config.json": { ...files["config.json"], proxies: null } });
    expect(await socketAddresses({ HOME })).toEqual([REMOTE]);
  });

  test("show that a remote engine's ports are not this machine's", async () => {
    const { env } = stubClient("docker", { info: recorded("info") });
    const info = await docker({ env: { ...env, DOCKER_CONFIG: join(home(files), ".docker") } }).info({});
    expect(info).toMatchObject({
      host: "engine.invalid",
      proxy: { httpsProxy: "far" },
      capabilities: { publishesLocally: false },
    });
  });

  test("choose the only socket to try; without them the usual ones are tried", async () => {
    expect(await socketAddresses({ HOME: home(files) })).toEqual([REMOTE]);
    expect((await socketAddresses({ HOME: home({}), XDG_RUNTIME_DIR: "/run/user/1" })).slice(0, 2)).toEqual([
      "unix:///var/run/docker.sock",
      "unix:///run/user/1/docker.sock",
    ]);
  });
});
