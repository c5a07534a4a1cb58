// The engines are synthetic: the fake provider, with facts shaped as podman and docker report them.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { fakeProvider } from "../../../../provider-kit/src/testing/index.ts";
import { describe, expect, onTestFinished, test } from "vitest";
import type { Node } from "../../../src/contract/cluster.ts";
import { loadConfig } from "../../../src/plan/config/load.ts";
import { checkNodeLimits, preflight } from "../../../src/kernel/host/preflight.ts";
import { attachedNetworks } from "../../../src/kernel/host/routes.ts";
import { routeClashes } from "../../../src/kernel/host/subnets.ts";
import {
  type ConfigOptions,
  createKindred,
  type EngineInfo,
  KindredError,
  type KindredEvent,
} from "../../../src/index.ts";
import { CLUSTER_LABEL } from "../../../src/internal.ts";

const IMAGE = "example.test/node:v1.34.0";
const GIB = 2 ** 30;
const { signal } = new AbortController();

function facts({ instances = 512, watches = 524288, freeGib = 50 } = {}) {
  return [
    `/proc/sys/fs/inotify/max_user_instances:${instances}`,
    `/proc/sys/fs/inotify/max_user_watches:${watches}`,
    "/proc/meminfo:MemAvailable:    6000000 kB",
    "Filesystem     1024-blocks     Used Available Capacity Mounted on",
    `/dev/vda         264212084 39756796  ${freeGib * 2 ** 20}      42% /var`,
  ].join("\n");
}

/** A default route, half of a VPN's, 172.16.0.0/12 on that VPN, and 10.89.0.0/24 on a bridge. */
const ROUTES = [
  "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT",
  "eth0\t00000000\t0101A8C0\t0003\t0\t0\t0\t00000000\t0\t0\t0",
  "tun0\t00000000\t00000000\t0001\t0\t0\t0\t00000080\t0\t0\t0",
  "tun0\t000010AC\t00000000\t0001\t0\t0\t0\t0000F0FF\t0\t0\t0",
  "br0\t0000590A\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0",
  `fd001111${"0".repeat(24)} 20 ${"0".repeat(32)} 00 ${"0".repeat(32)} 00000100 00000001 00000000 00000001     tun0`,
  "/sys/class/net/br0/bridge",
].join("\n");

async function engine(options: { facts?: string; ipv6?: string; images?: string[] } = {}) {
  const { ipv6 = "disable_ipv6:0", images = [IMAGE] } = options;
  const provider = fakeProvider({
    images,
    exec: ({ argv }) => ({
      stdout: argv.join().includes("inotify") ? (options.facts ?? facts()) : `${ROUTES}\n${ipv6}`,
    }),
  });
  await provider.networks.create({ name: "host", subnets: [{ cidr: "192.0.2.0/24" }] }, {});
  const doctor = (config: ConfigOptions = {}) =>
    createKindred({ provider }).doctor({ image: IMAGE, ...config });
  const problems = async (config?: ConfigOptions) =>
    (await doctor(config)).checks.filter(({ status }) => status !== "ok");
  return { provider, doctor, problems };
}

async function takenPort() {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}

async function runPreflight(info: Partial<EngineInfo>, object: Record<string, unknown> = {}) {
  const events: KindredEvent[] = [];
  const emit = (event: KindredEvent) => events.push(event);
  const config = await loadConfig({ config: { object }, addons: [], emit });
  await preflight({ emit, signal }, { config, engine: await fakeProvider({ info }).info({}) });
  return events;
}

describe("before a create", () => {
  const rootless = { rootless: true, cgroupControllers: ["memory", "pids"] };

  test("a suitable engine draws no message", async () => {
    expect(await runPreflight({ ...rootless, cgroupControllers: ["cpu", "memory", "pids"] })).toEqual([]);
  });

  test("a missing controller is named, with systemd-run offered under systemd", async () => {
    await expect(runPreflight({ ...rootless, cgroupManager: "systemd" })).rejects.toMatchObject({
      code: "HOST_UNSUITABLE",
      message: expect.stringContaining("use the cpu cgroup controller,"),
      remedy: expect.stringContaining("systemd-run --scope --user -p Delegate=yes"),
    });
  });

  test("without systemd the remedy does not speak of it", async () => {
    const { remedy } = await runPreflight({ ...rootless, cgroupManager: "cgroupfs" }).catch((error) => error);
    expect(remedy).toContain("+cpu");
    expect(remedy).not.toMatch(/systemd|Delegate/);
  });

  test("cgroup v1 stops a rootless engine, and is only a warning on a rootful one", async () => {
    await expect(runPreflight({ rootless: true, cgroupVersion: 1 })).rejects.toThrow("needs cgroup v2");
    expect(await runPreflight({ cgroupVersion: 1 })).toMatchObject([{ type: "warning" }]);
  });

  test("all taken ports are reported together, each with its setting", async () => {
    const udp = createSocket("udp4").bind(0, "127.0.0.1");
    onTestFinished(() => void udp.close());
    await once(udp, "listening");
    const mapping = {
      containerPort: 53,
      hostPort: udp.address().port,
      listenAddress: "127.0.0.1",
      protocol: "UDP",
    };
    const object = {
      networking: { apiServerPort: await takenPort() },
      nodes: [{ role: "control-plane", extraPortMappings: [mapping] }],
    };
    await expect(runPreflight({}, object)).rejects.toMatchObject({
      code: "PORT_IN_USE",
      remedy: expect.stringMatching(
        /networking\.apiServerPort.*\n.*nodes\[0\]\.extraPortMappings\[0\]\.hostPort/,
      ),
    });
  });

  test("a port that is taken here does not matter to an engine elsewhere", async () => {
    const { capabilities } = await fakeProvider().info({});
    const remote = { capabilities: { ...capabilities, publishesLocally: false } };
    expect(await runPreflight(remote, { networking: { apiServerPort: await takenPort() } })).toEqual([]);
  });

  test("too little memory is a warning", async () => {
    const nodes = [{ role: "control-plane" }, { role: "worker" }];
    expect(await runPreflight({ memoryBytes: GIB }, { nodes })).toMatchObject([
      { message: expect.stringContaining("1.0 GiB of memory for 2 nodes") },
    ]);
  });

  test("a subnet clashes with a LAN, but not with the bridge that was made for it", () => {
    const on = (cidr: string) => attachedNetworks({ eth0: [{ cidr, internal: false } as never] });
    expect(routeClashes(["192.168.1.0/24"], on("192.168.1.23/24"))).toHaveLength(1);
    expect(routeClashes(["192.168.1.0/24"], on("192.168.1.1/24"))).toEqual([]);
  });
});

describe("in the first node", () => {
  async function warnings(stdout: string, nodeCount: number) {
    const events: KindredEvent[] = [];
    const node = { exec: async () => ({ exitCode: 0, stdout, stderr: "" }) } as unknown as Node;
    await checkNodeLimits({ emit: (event) => events.push(event), signal }, node, nodeCount);
    return events;
  }

  test("the usual 128 inotify instances pass for one node, and draw the sysctl values for four", async () => {
    const low = facts({ instances: 128, watches: 65536 });
    expect(await warnings(low, 1)).toEqual([]);
    expect(await warnings(low, 4)).toMatchObject([
      {
        remedy: expect.stringContaining(
          "fs.inotify.max_user_instances=512 fs.inotify.max_user_watches=524288",
        ),
      },
    ]);
  });

  test("a nearly full disk is a warning, and unreadable facts are not", async () => {
    expect(await warnings(facts({ freeGib: 1 }), 1)).toMatchObject([
      { message: expect.stringContaining("1.0 GiB") },
    ]);
    expect(await warnings("", 1)).toEqual([]);
  });
});

describe("doctor", () => {
  test("a healthy engine passes each check, and no container is left", async () => {
    const { provider, doctor } = await engine();
    const ids = ["engine", "cgroups", "inotify", "disk", "memory", "ports", "subnets"];
    expect(await doctor()).toMatchObject({ ok: true, checks: ids.map((id) => ({ id, status: "ok" })) });
    expect(await provider.containers.list({}, {})).toEqual([]);
  });

  test("an engine that does not answer is a failed check", async () => {
    const info = () =>
      Promise.reject(new KindredError("ENGINE_UNAVAILABLE", "no socket", { remedy: "Start it." }));
    expect(await createKindred({ provider: { ...fakeProvider(), info } }).doctor()).toEqual({
      ok: false,
      checks: [{ id: "engine", status: "failed", message: "no socket", remedy: "Start it." }],
    });
  });

  test("without an image it says what it could not check", async () => {
    const { problems } = await engine({ images: [] });
    expect(await problems()).toMatchObject(
      ["inotify", "disk", "memory"].map((id) => ({ id, status: "skipped" })),
    );
  });

  test("low limits warn without lowering the other limit, and a disk too small for the nodes fails", async () => {
    const { problems } = await engine({ facts: facts({ instances: 128, watches: 1048576, freeGib: 2 }) });
    expect(await problems({ workers: 2 })).toMatchObject([
      { id: "inotify", status: "warning", remedy: expect.stringContaining("max_user_watches=1048576") },
      { id: "disk", status: "failed" },
    ]);
  });

  test.each([
    ["172.18.0.0/16", "172.16.0.0/12 on tun0"],
    ["fd00:1111::/64", "fd00:1111::/32 on tun0"],
    ["10.244.8.0/24", "networking.podSubnet 10.244.0.0/16"],
    ["10.89.0.0/24", undefined],
  ])("a network on %s clashes with %s", async (cidr, clash) => {
    const { provider, problems } = await engine();
    await provider.networks.create(
      { name: "kind", subnets: cidr.includes(":") ? [{ cidr: "10.1.0.0/24" }, { cidr }] : [{ cidr }] },
      {},
    );
    expect(await problems()).toMatchObject(
      clash ? [{ id: "subnets", message: expect.stringContaining(clash) }] : [],
    );
  });

  test("a network that exists with another subnet than the configured one fails", async () => {
    const { provider, problems } = await engine();
    await provider.networks.create({ name: "kind", subnets: [{ cidr: "10.89.0.0/24" }] }, {});
    expect(await problems({ extensions: { network: { subnet: "10.90.0.0/24" } } })).toMatchObject([
      { status: "failed" },
    ]);
  });

  test("a machine without IPv6 fails only a cluster that needs it", async () => {
    const { problems } = await engine({ ipv6: "" });
    expect(await problems()).toEqual([]);
    expect(await problems({ config: { object: { networking: { ipFamily: "dual" } } } })).toMatchObject([
      { id: "ipv6", status: "failed" },
    ]);
  });

  test("a port that the cluster itself holds is taken only for other clusters", async () => {
    const [{ provider, doctor }, hostPort] = [await engine(), await takenPort()];
    const ports = [{ containerPort: 6443, protocol: "tcp" as const, hostAddress: "127.0.0.1", hostPort }];
    await provider.containers.create(
      { name: "n", image: IMAGE, labels: { [CLUSTER_LABEL]: "kind" }, ports, network: { name: "host" } },
      {},
    );
    await provider.containers.start("n", {});
    const config = { object: { networking: { apiServerPort: hostPort } } };
    expect([(await doctor({ config })).ok, (await doctor({ config, name: "other" })).ok]).toEqual([
      true,
      false,
    ]);
  });
});
