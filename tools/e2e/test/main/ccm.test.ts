// The behaviours that Kubernetes' own end-to-end suite asks of a load balancer, on one cluster.
// Rolling updates are in ../full/ccm-changes.test.ts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { eventually, inLab, program, scratchDirectory, useCluster } from "../../src/index.ts";
import { managerPid, playground, portsOn } from "../../src/load-balancers.ts";
import { answers, ask, converse, podsBehind } from "../../src/traffic.ts";

const FINALIZER = "service.kubernetes.io/load-balancer-cleanup";
/** An address of this machine that lies outside the nodes' subnet. */
const OUTSIDER = "192.0.2.10";
const local = { externalTrafficPolicy: "Local" };
const reaches = (target) => eventually(() => ask(target));
const fails = (target) => eventually(async () => expect(await answers(target)).toBe(false));

describe.runIf(inLab)("load balancers (lab only: needs socat, and changes this machine's addresses)", () => {
  const cluster = useCluster({
    name: "lb",
    args: ["--cloud-provider", "--workers", "2"],
    config: { networking: { ipFamily: "dual" } },
    // Every engine's `kind` network has the same IPv6 subnet, and this machine routes it to only one.
    extensions: { network: { name: "lb" } },
  });
  const [one, two] = ["lb-worker", "lb-worker2"];
  const addressOf = async (node) => (await cluster.get("node", node)).status.addresses[0].address;
  beforeAll(() => program("ip")(["address", "replace", `${OUTSIDER}/32`, "dev", "lo"]));

  describe.concurrent("a Service", () => {
    test("follows changes of type, ports and pods, over TCP and UDP", async ({ expect }) => {
      const web = await playground(cluster, "changes");
      await Promise.all([web.addServer("a", one), web.expose({ type: "ClusterIP" })]);
      const nodePorts = ({ spec }) => spec.ports.map(({ nodePort }) => nodePort);
      const allocated = nodePorts(await web.change({ type: "NodePort" }));
      expect(nodePorts(await web.change({ type: "LoadBalancer" }))).toEqual(allocated);
      const host = await web.address();
      const both = (check, port) =>
        Promise.all(["TCP", "UDP"].map((protocol) => check({ host, port, protocol })));
      await both(reaches, 80);
      const id = async () =>
        (await cluster.engine(["inspect", "--format", "{{.Id}}", ...(await web.containers())])).stdout;
      const balancer = await id();

      await web.change({ ports: portsOn(80, { nodePort: 30_001 }) });
      await reaches({ host: await addressOf(one), port: 30_001 });
      await both(reaches, 80);

      expect(nodePorts(await web.change({ ports: portsOn(81) }))).toEqual([30_001, 30_001]);
      await both(reaches, 81);
      await both(fails, 80);
      expect([await web.address(), await id()]).toEqual([host, balancer]);

      await web.removeServer("a");
      await both(fails, 81);
      await web.addServer("b", two);
      await both(reaches, 81);

      expect(nodePorts(await web.change({ type: "ClusterIP", ports: portsOn(81) }))).toEqual([
        undefined,
        undefined,
      ]);
      await both(fails, 81);
      expect((await web.service()).status.loadBalancer).toEqual({});
      await eventually(async () => expect(await web.containers()).toEqual([]));
    });

    test("admits only its source ranges, over TCP and UDP", async ({ expect }) => {
      const web = await playground(cluster, "ranges");
      const [podA] = await Promise.all([web.addServer("a", one), web.addServer("b", two), web.expose()]);
      const host = await web.address();
      const admits = async (loadBalancerSourceRanges, expected) => {
        await web.change({ loadBalancerSourceRanges });
        await eventually(async () => {
          const outside = ["TCP", "UDP"].map((protocol) => answers({ host, protocol }));
          const pods = ["a", "b"].map(async (pod) => (await web.askFrom(pod, host)) !== undefined);
          const [tcp, udp, a, b] = await Promise.all([...outside, ...pods]);
          expect({ tcp, udp, a, b }).toEqual(expected);
        });
      };
      const all = { tcp: true, udp: true, a: true, b: true };
      const none = { tcp: false, udp: false, a: false, b: false };
      await admits(null, all);
      await admits([`${podA}/32`, `${await addressOf(one)}/32`], { ...none, a: true });
      await admits(["0.0.0.0/1", "128.0.0.0/1"], all);
      await admits(["255.0.0.0/32"], none);
      await admits(null, all);
    });

    test.for(["Cluster", "Local"])(
      "pins a client to a pod only with affinity, under the %s policy",
      async (policy, { expect }) => {
        const web = await playground(cluster, `affinity-${policy.toLowerCase()}`);
        const spec = { externalTrafficPolicy: policy, sessionAffinity: "ClientIP" };
        const [host] = await Promise.all([web.serve(one, spec), web.addServer("b", two)]);
        const pinned = () => eventually(async () => expect(await podsBehind({ host })).toHaveLength(1));
        await pinned();
        await web.change({ sessionAffinity: "None", sessionAffinityConfig: null });
        await eventually(async () => expect(await podsBehind({ host })).toEqual(["a", "b"]));
        await web.change({ sessionAffinity: "ClientIP" });
        await pinned();
      },
    );

    test("has the finalizer only while it has a balancer, and can be deleted", async ({ expect }) => {
      const web = await playground(cluster, "finalizer");
      const has = (finalizers) =>
        eventually(async () => expect((await web.service()).metadata.finalizers).toEqual(finalizers));
      await web.expose();
      await has([FINALIZER]);
      await web.change({ type: "ClusterIP", ports: portsOn(80) });
      await has(undefined);
      await web.change({ type: "LoadBalancer" });
      await has([FINALIZER]);
      await web.address();
      await web.removeService();
      await eventually(() => expect(web.service()).rejects.toMatchObject({ code: "NOT_FOUND" }));
      expect(await web.containers()).toEqual([]);
      await eventually(async () =>
        expect((await web.events()).map((event) => event.split(":")[0])).toEqual(
          expect.arrayContaining(["EnsuringLoadBalancer", "EnsuredLoadBalancer", "DeletedLoadBalancer"]),
        ),
      );
    });

    test("needs no node ports", async ({ expect }) => {
      const web = await playground(cluster, "portless");
      const host = await web.serve(one, { allocateLoadBalancerNodePorts: false });
      expect((await web.service()).spec.ports[0].nodePort).toBeUndefined();
      expect(
        (await web.change({ allocateLoadBalancerNodePorts: true })).spec.ports[0].nodePort,
      ).toBeGreaterThan(0);
      await reaches({ host });
      expect(await web.address()).toBe(host);
    });

    test.for([
      ["Cluster", 15_001],
      ["Local", 15_002],
    ])("takes one UDP flow to each new pod, under the %s policy", async ([policy, localPort], { expect }) => {
      const web = await playground(cluster, `udp-${policy.toLowerCase()}`);
      await web.expose({ externalTrafficPolicy: policy });
      const target = { host: await web.address(), protocol: "UDP", localPort, limitMs: 1000 };
      await expect(ask(target)).rejects.toThrow("No answer");
      for (const [pod, node] of [
        ["first", one],
        ["elsewhere", two],
        ["beside", two],
      ]) {
        await Promise.all([
          web.addServer(pod, node),
          eventually(async () => expect((await ask(target)).pod).toBe(pod)),
        ]);
        await web.removeServer(pod);
      }
    });

    test("under the Local policy follows its pod from node to node, as the health port does", async ({
      expect,
    }) => {
      const web = await playground(cluster, "moving");
      await web.expose(local);
      const host = await web.address();
      const port = (await web.service()).spec.healthCheckNodePort;
      const nodes = await Promise.all([one, two].map(addressOf));
      const health = (node) =>
        fetch(`http://${node}:${port}/healthz`, { headers: { connection: "close" } }).then(
          ({ status }) => status,
          () => "closed",
        );
      const shows = (statuses) =>
        eventually(async () => expect(await Promise.all(nodes.map(health))).toEqual(statuses));
      for (const [node, statuses] of [
        [one, [200, 503]],
        [two, [503, 200]],
      ]) {
        await web.addServer(node, node);
        await shows(statuses);
        await eventually(async () => expect(await podsBehind({ host })).toEqual([node]));
        await web.removeServer(node);
      }
      await web.change({ type: "ClusterIP", ports: portsOn(80) });
      await shows(["closed", "closed"]);
    });

    test("under the Local policy shows pods the client's own address", async ({ expect }) => {
      const web = await playground(cluster, "client");
      const [host, caller] = await Promise.all([web.serve(one, local), web.addServer("b", two)]);
      for (const protocol of ["TCP", "UDP"]) {
        expect((await reaches({ host, protocol, localAddress: OUTSIDER })).client).toBe(OUTSIDER);
      }
      // A pod that reaches itself is masqueraded, by any Service.
      await eventually(async () =>
        expect(await web.askFrom("b", host)).toEqual({ pod: "a", client: caller }),
      );
    });

    test.for(["IPv4", "IPv6"])(
      "keeps established %s connections when its nodes change",
      async (family, { expect }) => {
        const namespace = `established-${family.toLowerCase()}`;
        const web = await playground(cluster, namespace);
        const host = await web.serve(one, { ...local, ipFamilies: [family] });
        const open = await Promise.all(Array.from({ length: 10 }, () => converse({ host, limitMs: 30_000 })));
        const stillOpen = async () =>
          expect(await Promise.all(open.map((each) => each.echo("here")))).toEqual(open.map(() => "here"));
        await web.addServer("b", two);
        await eventually(async () => expect(await podsBehind({ host })).toEqual(["a", "b"]));
        await stillOpen();
        await cluster.kubectl(["label", "pod", "-n", namespace, "a", "app-"]);
        await eventually(async () => expect(await podsBehind({ host })).toEqual(["b"]));
        await stillOpen();
        for (const each of open) each[Symbol.dispose]();
      },
    );

    test("answers on both families, and IPv4 source ranges close its IPv6 address", async ({ expect }) => {
      const web = await playground(cluster, "dual");
      await web.serve(one, { ipFamilyPolicy: "RequireDualStack", ipFamilies: ["IPv6", "IPv4"] });
      const { ingress } = (await web.service()).status.loadBalancer;
      expect(ingress).toMatchObject([
        { ip: expect.stringContaining(":"), ipMode: "VIP" },
        { ip: expect.stringContaining("."), ipMode: "VIP" },
      ]);
      for (const { ip: host } of ingress)
        await Promise.all([reaches({ host }), reaches({ host, protocol: "UDP" })]);
      await web.change({ loadBalancerSourceRanges: ["0.0.0.0/0"] });
      await fails({ host: ingress[0].ip });
      await reaches({ host: ingress[1].ip });
    });

    test("takes its loadBalancerIP, and stays where it is when given one that cannot be had", async ({
      expect,
    }) => {
      const web = await playground(cluster, "fixed");
      const node = await addressOf(one);
      const [first, second] = [10, 11].map((last) => node.replace(/\d+\.\d+$/, `250.${last}`));
      expect(await web.serve(one, { loadBalancerIP: first })).toBe(first);
      for (const [loadBalancerIP, message] of [
        [node, `the container ${one} holds`],
        ["198.51.100.1", "Choose a free address in"],
      ]) {
        await web.change({ loadBalancerIP });
        await eventually(async () => expect((await web.events()).join()).toContain(message));
        expect(await web.address()).toBe(first);
        await reaches({ host: first });
      }
      await web.change({ loadBalancerIP: second });
      await reaches({ host: second });
      // The balancer answers before the Service's status is written.
      await eventually(async () => expect(await web.address()).toBe(second));
    });

    test("is published on the host port that it asks for, and a clash is told in the engine's words", async ({
      expect,
    }) => {
      const [web, clash] = await Promise.all(["published", "clash"].map((name) => playground(cluster, name)));
      await web.serve(one, {}, { "kindred/host-ports": "18080:80" });
      for (const protocol of ["TCP", "UDP"]) await reaches({ host: "127.0.0.1", port: 18_080, protocol });
      await eventually(async () =>
        expect((await web.service()).metadata.annotations["kindred/published"]).toBe(
          "80/TCP=127.0.0.1:18080,80/UDP=127.0.0.1:18080",
        ),
      );
      await clash.expose({}, { "kindred/host-ports": "18080:80" });
      await eventually(async () =>
        expect((await clash.events()).join()).toMatch(/SyncLoadBalancerFailed: .*18080/),
      );
      await clash.removeService();
    });

    test("of another class is left alone", async ({ expect }) => {
      const [other, own] = await Promise.all(
        ["other-class", "own-class"].map((name) => playground(cluster, name)),
      );
      await other.expose({ loadBalancerClass: "example.com/other" });
      await own.serve(two, { loadBalancerClass: "kindred/load-balancer" });
      const { metadata, status } = await other.service();
      expect([metadata.finalizers, status.loadBalancer, await other.containers()]).toEqual([
        undefined,
        {},
        [],
      ]);
    });
  });

  test("export logs includes the manager's log", async () => {
    const web = await playground(cluster, "logged");
    await web.expose();
    await eventually(async () => expect((await web.events()).join()).toContain("EnsuredLoadBalancer"));
    const directory = scratchDirectory();
    await cluster.kindred(["export", "logs", directory]);
    const entries = readFileSync(join(directory, "kindred-ccm.log"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(entries).toContainEqual(
      expect.objectContaining({ cluster: "lb", service: "logged/web", reason: "EnsuredLoadBalancer" }),
    );
  });

  test("a balancer that is killed or removed comes back on its address", async () => {
    const web = await playground(cluster, "killed");
    const host = await web.serve(one);
    for (const command of [["kill"], ["rm", "--force"]]) {
      await cluster.engine([...command, ...(await web.containers())]);
      await reaches({ host });
      expect(await web.address()).toBe(host);
    }
  });

  test("killing the manager drops no traffic, and the next one adopts the balancer", async () => {
    const web = await playground(cluster, "adopted");
    const host = await web.serve(one);
    const id = async () =>
      (await cluster.engine(["inspect", "--format", "{{.Id}}", ...(await web.containers())])).stdout;
    const balancer = await id();
    using open = await converse({ host, limitMs: 120_000 });
    process.kill(await managerPid(cluster), "SIGKILL");
    expect(await podsBehind({ host })).toEqual(["a"]);

    await cluster.kindred(["start", "cluster"]);
    await web.change({ ports: [...portsOn(80), { name: "more", port: 81, targetPort: 8080 }] });
    await reaches({ host, port: 81 });
    expect(await open.echo("here")).toBe("here");
    expect([await web.address(), await id()]).toEqual([host, balancer]);
  });
});
