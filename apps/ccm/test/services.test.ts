import { describe, expect, test } from "vitest";
import { EXCLUDE_LABEL } from "../src/nodes/facts.ts";
import { isStranded, planBackends, planListeners } from "../src/services/listeners.ts";
import { dutyFor, FINALIZER, holdsFinalizer } from "../src/services/ownership.ts";
import { findRival } from "../src/services/rivals.ts";
import { readHostPorts, readSettings } from "../src/services/settings.ts";
import { describePublished, planIngress } from "../src/services/status.ts";
import { machine, node, service, slice } from "./fixtures.ts";

const addresses = { ipv4: "172.18.90.1", ipv6: "fc00::90" };
const backends = planBackends([node("a"), node("b")], [machine("a", 2), machine("b", 3)]);
const listenersOf = (spec, slices = []) =>
  planListeners(readSettings(service(spec)), { addresses, backends, slices });

describe("backends", () => {
  test.each([
    ["not Ready", { status: { conditions: [{ type: "Ready", status: "Unknown" }] } }, false],
    ["simulated", { metadata: { annotations: { "kwok.x-k8s.io/node": "fake" } } }, false],
    ["excluded by label", { metadata: { labels: { [EXCLUDE_LABEL]: "" } } }, false],
    ["labelled as not excluded", { metadata: { labels: { [EXCLUDE_LABEL]: "false" } } }, true],
    ["being deleted", { metadata: { deletionTimestamp: new Date() } }, false],
    ["being scaled away", { spec: { taints: [{ key: "ToBeDeletedByClusterAutoscaler" }] } }, false],
    ["cordoned", { spec: { unschedulable: true } }, true],
  ])("whether a node that is %s takes traffic", (_, fields, takes) => {
    expect(planBackends([node("a", fields)], [machine("a", 2)]).has("a")).toBe(takes);
  });

  test.each([
    ["its provider ID", { spec: { providerID: "kind://docker/dev/b" } }],
    [
      "its address",
      {
        spec: { providerID: undefined },
        status: { addresses: [{ type: "InternalIP", address: "172.18.0.3" }] },
      },
    ],
  ])("a Node with a name of its own is matched to its container by %s", (_, fields) => {
    const found = planBackends([node("solo", fields)], [machine("a", 2), machine("b", 3)]);
    expect([...found]).toEqual([["solo", { ipv4: "172.18.0.3", ipv6: "fc00::3" }]]);
  });

  test("a Node whose container is gone is not matched to the one that has its address now", () => {
    const stale = node("gone", { status: { addresses: [{ type: "InternalIP", address: "172.18.0.2" }] } });
    expect(planBackends([stale], [machine("a", 2)]).size).toBe(0);
  });

  test("a Ready node whose container has stopped takes no traffic", () => {
    expect(planBackends([node("a")], [machine("a", 2, false)]).size).toBe(0);
  });
});

describe("listeners", () => {
  const local = { externalTrafficPolicy: "Local" };

  test("the Cluster policy uses every node, in the listener's family", () => {
    expect(listenersOf({ ipFamilies: ["IPv6", "IPv4"] })).toMatchObject([
      { address: "fc00::90", nodes: ["fc00::2", "fc00::3"] },
      { address: "172.18.90.1", nodes: ["172.18.0.2", "172.18.0.3"] },
    ]);
  });

  test("the Local policy weighs nodes by their ready pods", () => {
    const pods = [{ nodeName: "b" }, { nodeName: "b" }, { nodeName: "a" }, { nodeName: "simulated" }];
    const [listener] = listenersOf(local, [
      slice([...pods, { nodeName: "a", conditions: { ready: false } }]),
    ]);
    expect(listener.nodes).toEqual(["172.18.0.2", "172.18.0.3", "172.18.0.3"]);
  });

  test("terminating pods serve only while no pod is ready", () => {
    const leaving = { nodeName: "a", conditions: { ready: false, serving: true, terminating: true } };
    expect(listenersOf(local, [slice([leaving])])[0].nodes).toEqual(["172.18.0.2"]);
    expect(listenersOf(local, [slice([leaving, { nodeName: "b" }])])[0].nodes).toEqual(["172.18.0.3"]);
  });

  test("each port follows its own endpoints", () => {
    const ports = [
      { name: "web", port: 80 },
      { name: "dns", port: 53, protocol: "UDP" },
    ];
    const slices = [
      slice([{ nodeName: "a" }], "web"),
      slice([{ nodeName: "b" }], "dns"),
      slice([{ nodeName: "b" }], "web", "IPv6"),
    ];
    expect(listenersOf({ ...local, ports }, slices).map(({ nodes }) => nodes)).toEqual([
      ["172.18.0.2"],
      ["172.18.0.3"],
    ]);
  });

  test("an empty slice, as the server sends it, gives no nodes and no alarm", () => {
    const slices = [{ addressType: "IPv4", ports: null, endpoints: null }];
    expect(listenersOf(local, slices)[0].nodes).toEqual([]);
    expect(isStranded(listenersOf(local, slices), slices)).toBe(false);
  });

  test("ready pods that are only on excluded nodes are stranded", () => {
    const slices = [slice([{ nodeName: "control-plane" }])];
    expect(isStranded(listenersOf(local, slices), slices)).toBe(true);
  });

  test("source ranges of one family close the other family's address", () => {
    const listeners = listenersOf({
      ipFamilies: ["IPv4", "IPv6"],
      loadBalancerSourceRanges: [" 10.1.2.3/8 "],
    });
    expect(listeners.map(({ sourceRanges }) => sourceRanges)).toEqual([["10.0.0.0/8"], []]);
  });
});

describe("settings", () => {
  const annotated = (key, value) => service({}, { annotations: { [key]: value } });

  test("source ranges may come from the older annotation", () => {
    const { sourceRanges } = readSettings(
      annotated("service.beta.kubernetes.io/load-balancer-source-ranges", "10.0.0.0/8, fc00::/7"),
    );
    expect(sourceRanges.map(({ text }) => text)).toEqual(["10.0.0.0/8", "fc00::/7"]);
  });

  test("a host port applies to both protocols of its port, and to no other port", () => {
    const ports = [
      { port: 53, protocol: "tcp" },
      { port: 53, protocol: "udp" },
      { port: 80, protocol: "tcp" },
    ];
    expect(readHostPorts(" 5353:53, ", ports).map(({ hostPort }) => hostPort)).toEqual([
      5353,
      5353,
      undefined,
    ]);
  });

  test.each([
    ["80", /not a pair/],
    ["70000:80", /not a pair/],
    ["8080:81", /Service lacks/],
    ["8080:80,8081:80", /repeats/],
  ])("the host ports %j are refused", (text, message) => {
    expect(() => readHostPorts(text, [{ port: 80, protocol: "tcp" }])).toThrow(message);
  });

  test.each([
    [service({ loadBalancerIP: "10.1" }), /not an address/],
    [service({ loadBalancerIP: "fc00::1" }), /IP families/],
    [service({ loadBalancerSourceRanges: ["010.0.0.0/8"] }), /not a CIDR/],
  ])("bad input is refused for good, with a remedy (%#)", (input, message) => {
    expect(() => readSettings(input)).toThrow(
      expect.objectContaining({
        code: "INVALID_OBJECT",
        message: expect.stringMatching(message),
        remedy: expect.any(String),
      }),
    );
  });
});

describe("status", () => {
  const settings = readSettings(service());
  const ports = [{ port: 80, protocol: "TCP" }];
  const withIngress = (entry) => ({
    ...service(),
    status: { loadBalancer: { ingress: [{ ip: addresses.ipv4, ports, ...entry }] } },
  });

  test("an address that was advertised as a proxy's is advertised again", () => {
    expect(planIngress(withIngress({ ipMode: "Proxy" }), settings, addresses)).toEqual([
      { ip: addresses.ipv4, ipMode: "VIP", ports },
    ]);
  });

  test("a server that drops ipMode causes no endless writes", () => {
    expect(planIngress(withIngress({}), settings, addresses)).toBeUndefined();
  });

  test("published ports read as the Service's port, then the host's", () => {
    const mappings = [{ containerPort: 80, protocol: "tcp", hostAddress: "", hostPort: 8080 }];
    expect(describePublished(settings, mappings)).toBe("80/TCP=0.0.0.0:8080");
  });
});

describe("ownership", () => {
  test.each([
    [{}, undefined, "serve"],
    [{}, "MetalLB", "yield"],
    [{ loadBalancerClass: "kindred/load-balancer" }, "MetalLB", "serve"],
    [{ loadBalancerClass: "example.com/other" }, undefined, "release"],
    [{ type: "NodePort" }, undefined, "release"],
  ])("a Service with %j beside %s: %s", (spec, rival, duty) => {
    expect(dutyFor(service(spec), rival)).toBe(duty);
  });

  test("a finalizer that another controller may have added is left alone", () => {
    const metadata = { finalizers: [FINALIZER] };
    expect(holdsFinalizer(service({}, metadata), undefined)).toBe(true);
    expect(holdsFinalizer(service({}, metadata), "cloud-provider-kind")).toBe(false);
    expect(holdsFinalizer(service({ loadBalancerClass: "example.com/other" }, metadata), undefined)).toBe(
      false,
    );
  });

  test("only what serves Services without a class is a rival", () => {
    const metallb = (args, replicas = 1) => [
      { spec: { replicas, template: { spec: { containers: [{ args }] } } } },
    ];
    expect(findRival([], metallb(["--port=7472"]))).toBe("MetalLB");
    expect(findRival([], metallb(["--lb-class=metallb"]))).toBeUndefined();
    expect(findRival([], metallb([], 0))).toBeUndefined();
    expect(findRival([{ running: true }], [])).toBe("cloud-provider-kind");
    expect(findRival([{ running: false }], [])).toBeUndefined();
  });
});
