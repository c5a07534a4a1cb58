import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createKindred, KindredError } from "../../../../src/index.ts";
import { BOOTED, engine, IMAGE, nodeImage } from "./fixtures.ts";

const NODE = "kind-control-plane";
const containerdOf = ({ provider }) => provider.container(NODE).readFile("/etc/containerd/config.toml");

/** Awaits a failing create, and removes the logs that it kept. */
async function failure(lab, options) {
  const error = await lab.create(options).then(
    () => expect.unreachable(),
    (reason) => reason,
  );
  const logs = lab.events.map(({ message }) => message?.match(/logs are in (.*)/)?.[1]).find(Boolean);
  const serialLog = logs && readFileSync(join(logs, NODE, "serial.log"), "utf8");
  if (logs) rmSync(logs, { recursive: true });
  return { error, serialLog };
}

describe("the boot gate", () => {
  test("lets nothing run before Multi-User, whatever the entrypoint says about cgroups", async () => {
    let commandsBeforeBoot;
    const lab = engine({
      logs(container) {
        setTimeout(() => {
          commandsBeforeBoot = [...lab.commands];
          container.log(BOOTED);
        }, 200);
        return ["INFO: detected cgroup v1"];
      },
    });
    await lab.create();
    expect(commandsBeforeBoot).toEqual([]);
    expect(lab.commands).not.toEqual([]);
  });

  test("finds a healthy node by its processes when the engine's logs are empty", async () => {
    const lab = engine({ logs: () => [], processes: () => ["/sbin/init", "/usr/local/bin/containerd"] });
    await lab.create();
    expect(await lab.names()).toEqual([NODE]);
  });

  test("reports a dead node's exit code and last lines, and keeps its logs", async () => {
    const lab = engine({
      logs: (container) => (setTimeout(() => container.exit(3)), ["ERROR: no cpu controller"]),
    });
    const { error, serialLog } = await failure(lab);
    expect(error.message).toMatch(/exited with code 3.*\n {2}ERROR: no cpu controller/);
    expect(serialLog).toContain("no cpu controller");
    expect(await lab.names()).toEqual([]);
  });

  test("gives up at the configured deadline", async () => {
    const { error } = await failure(engine({ logs: () => ["Starting journal..."] }), { bootTimeoutMs: 100 });
    expect(error).toMatchObject({
      code: "BOOT_TIMEOUT",
      message: expect.stringMatching(/within 0.1s.*\n.*Starting journal/),
    });
  });
});

describe("containerd", () => {
  test("is left alone on a host with CAP_SYS_RESOURCE", async () => {
    const lab = engine();
    await lab.create();
    expect(containerdOf(lab)).toBe(nodeImage().files["/etc/containerd/config.toml"]);
  });

  test.each([
    [2, "io.containerd.grpc.v1.cri"],
    [3, "io.containerd.cri.v1.runtime"],
  ])("restricts OOM scores on a host without it, in a version %i config", async (version, plugin) => {
    const images = [nodeImage({ "/etc/containerd/config.toml": `version = ${version}\n` })];
    const lab = engine({ capabilities: "000001fffeffffff", images });
    await lab.create();
    expect(containerdOf(lab)).toContain(`[plugins."${plugin}"]\nrestrict_oom_score_adj = true`);
    expect(lab.commands).toContain("systemctl restart containerd");
  });

  test("starts with its merge patches, and is restarted only if the image's entrypoint undoes one", async () => {
    const cluster = { containerdConfigPatches: ["[debug]\nlevel = 'trace'"] };
    const undo = (container) => container.writeFile("/etc/containerd/config.toml", "version = 2\n");
    const labs = [engine(), engine({ logs: (container) => (undo(container), [BOOTED]) })];
    for (const lab of labs) {
      await lab.create({ cluster });
      expect(containerdOf(lab)).toContain('level = "trace"');
    }
    expect(labs.map(({ commands }) => commands.includes("systemctl restart containerd"))).toEqual([
      false,
      true,
    ]);
  });

  test("is patched, and restarted once for both reasons", async () => {
    const lab = engine({ capabilities: "000001fffeffffff" });
    await lab.create({ cluster: { containerdConfigPatches: ["[debug]\nlevel = 'trace'"] } });
    expect(containerdOf(lab)).toContain('level = "trace"');
    expect(containerdOf(lab)).toContain("restrict_oom_score_adj = true");
    expect(lab.commands.filter((command) => command === "systemctl restart containerd")).toHaveLength(1);
  });
});

describe("a create that cannot work", () => {
  test.each([
    [{ "/kind/version": "v1.24.7" }, /too old/],
    [{ "/kind/version": "banana" }, /banana/],
  ])("refuses the image %j and leaves nothing", async (files, message) => {
    const lab = engine({ images: [nodeImage(files)] });
    expect((await failure(lab)).error.message).toMatch(message);
    expect(await lab.names()).toEqual([]);
    expect(await lab.provider.volumes.list({}, {})).toEqual([]);
  });

  test("names an image that is not a node image", async () => {
    expect((await failure(engine({ images: [IMAGE] }))).error.code).toBe("NOT_A_NODE_IMAGE");
  });

  test("does not retry a pull that the registry refused", async () => {
    const lab = engine({ images: [] });
    let pulls = 0;
    lab.provider.images.pull = () => (
      pulls++,
      Promise.reject(new KindredError("NOT_FOUND", "manifest unknown"))
    );
    expect((await failure(lab)).error.message).toBe(`could not pull image "${IMAGE}": manifest unknown`);
    expect(pulls).toBe(1);
  });

  test("removes its own containers, and not one of the user's that has a node's name", async () => {
    const lab = engine();
    await lab.provider.containers.create({ name: "kind-worker", image: IMAGE }, {});
    expect((await failure(lab, { workers: 1 })).error.code).toBe("NAME_IN_USE");
    expect(await lab.names()).toEqual(["kind-worker"]);
  });

  test("refuses --ready for a cluster that has no pod network", async () => {
    const { error } = await failure(engine(), {
      ready: true,
      cluster: { networking: { disableDefaultCNI: true } },
    });
    expect(error.message).toContain("until you install a pod network");
  });
});

describe("proxies", () => {
  test("nodes get both spellings, and reach the cluster's own names directly", async () => {
    const lab = engine();
    const extensions = { network: { subnet: "10.9.0.0/24" } };
    await lab.create({
      controlPlanes: 2,
      extensions,
      env: { https_proxy: "http://proxy.test:3128", NO_PROXY: "corp.test" },
    });
    const { env } = lab.provider.container(NODE).spec;
    expect(env).toMatchObject({
      HTTPS_PROXY: "http://proxy.test:3128",
      https_proxy: "http://proxy.test:3128",
      no_proxy: env.NO_PROXY,
    });
    expect(env.NO_PROXY.split(",")).toEqual([
      ...["10.9.0.0/24", "fc00:f853:ccd:e793::/64", "corp.test", "10.96.0.0/16", "10.244.0.0/16"],
      ...[NODE, `${NODE}2`, "kind-external-load-balancer", ".svc", ".svc.cluster", ".svc.cluster.local"],
    ]);
  });

  test("one on loopback draws a warning that does not quote its password", async () => {
    const lab = engine();
    await lab.create({ env: { HTTP_PROXY: "http://me:hunter2@localhost:3128" } });
    expect(lab.warnings().join()).toContain("HTTP_PROXY points at loopback");
    expect(JSON.stringify(lab.events)).not.toContain("hunter2");
  });

  test("the engine's own are used only when the environment names none", async () => {
    const lab = engine({ info: { proxy: { httpProxy: "http://engine.test" } } });
    await lab.create({ name: "a" });
    await lab.create({ name: "b", env: { HTTPS_PROXY: "http://shell.test" } });
    expect(lab.provider.container("a-control-plane").spec.env.HTTP_PROXY).toBe("http://engine.test");
    expect(lab.provider.container("b-control-plane").spec.env.HTTP_PROXY).toBeUndefined();
  });
});

test("with several control planes, only the balancer takes the configured port, and all stay on loopback", async () => {
  const lab = engine({
    info: {
      capabilities: {
        copiesWhileStopped: true,
        fixedAddresses: true,
        picksHostPorts: true,
        publishesLocally: false,
      },
    },
  });
  const cluster = await lab.create({ controlPlanes: 2, cluster: { networking: { apiServerPort: 7443 } } });
  const ports = (name) => lab.provider.container(name).spec.ports;
  expect(ports("kind-external-load-balancer")).toEqual([
    { containerPort: 6443, protocol: "tcp", hostAddress: "127.0.0.1", hostPort: 7443 },
  ]);
  expect(ports(NODE)).toMatchObject([
    { hostAddress: "127.0.0.1", hostPort: expect.toSatisfy((port) => port >= 20_000) },
  ]);
  const config = lab.provider
    .container("kind-external-load-balancer")
    .readFile("/usr/local/etc/haproxy/haproxy.cfg");
  for (const { name, network } of await cluster.internalNodes())
    expect(config).toContain(`server ${name} ${network.ipv4}:6443`);
});

test("a command on an unknown cluster names it and lists those that exist", async () => {
  const lab = engine();
  await lab.create({ name: "only" });
  await expect(createKindred({ provider: lab.provider }).cluster().kubeconfig()).rejects.toMatchObject({
    message: 'unknown cluster "kind"',
    remedy: expect.stringContaining('"only"'),
  });
});

test("deleting a cluster with an empty name deletes nothing", async () => {
  const lab = engine();
  await lab.create();
  expect(await createKindred({ provider: lab.provider }).cluster("").delete({ kubeconfig: false })).toEqual(
    [],
  );
  expect(await lab.names()).toEqual([NODE]);
});

test("a record from a newer kindred is refused, but its cluster can be deleted", async () => {
  const lab = engine();
  const cluster = await lab.create();
  expect((await cluster.config()).cluster.nodes).toMatchObject([{ image: IMAGE }]);
  lab.provider.container(NODE).writeFile("/kind/kindred.json", JSON.stringify({ formatVersion: 2 }));
  await expect(cluster.config()).rejects.toMatchObject({
    code: "UNREADABLE_RECORD",
    remedy: "Upgrade kindred.",
  });
  expect(await cluster.delete()).toEqual([NODE]);
});

describe("a JSON patch whose path does not fit", () => {
  const patch = JSON.stringify([{ op: "replace", path: "/apiServer/missing/key", value: 1 }]);
  const target = { group: "kubeadm.k8s.io", version: "v1beta3", kind: "ClusterConfiguration" };
  const cluster = { kubeadmConfigPatchesJSON6902: [{ ...target, patch }] };

  test("is refused before anything starts, if the image's tag tells the version", async () => {
    const lab = engine();
    await expect(lab.create({ cluster })).rejects.toThrow("/apiServer/missing/key");
    expect(lab.events).toEqual([]);
  });

  test.each(["latest", "v1.2.3"])("is refused once a node tagged %s has told its version", async (tag) => {
    const image = `example.test/node:${tag}`;
    const lab = engine({ images: [{ ...nodeImage(), names: [image] }] });
    expect((await failure(lab, { cluster, image })).error.message).toContain("/apiServer/missing/key");
    expect(await lab.names()).toEqual([]);
  });
});
