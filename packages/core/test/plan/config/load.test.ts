import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { DEFAULT_NODE_IMAGE } from "../../../src/plan/config/defaults.ts";
import { cluster, HEADER, load, refusal, warningsOf } from "./helpers.ts";

describe("defaults", () => {
  test("no config is one control plane on IPv4", async () => {
    const noPatches = { kubeadmConfigPatches: [], kubeadmConfigPatchesJSON6902: [] };
    expect(await load("", { config: undefined })).toEqual({
      cluster: {
        name: "kind",
        nodes: [
          {
            role: "control-plane",
            image: DEFAULT_NODE_IMAGE,
            labels: {},
            extraMounts: [],
            extraPortMappings: [],
            ...noPatches,
          },
        ],
        networking: {
          ipFamily: "ipv4",
          apiServerAddress: "127.0.0.1",
          apiServerPort: 0,
          podSubnet: "10.244.0.0/16",
          serviceSubnet: "10.96.0.0/16",
          disableDefaultCNI: false,
          kubeProxyMode: "iptables",
        },
        featureGates: {},
        runtimeConfig: {},
        ...noPatches,
        containerdConfigPatches: [],
        containerdConfigPatchesJSON6902: [],
      },
      extensions: { network: {}, addons: {} },
    });
  });

  test.each([
    ["ipv6", "::1", "fd00:10:244::/56", "fd00:10:96::/112", "::"],
    ["dual", "127.0.0.1", "10.244.0.0/16,fd00:10:244::/56", "10.96.0.0/16,fd00:10:96::/112", "0.0.0.0"],
  ])("follow the %s family", async (family, apiServerAddress, podSubnet, serviceSubnet, listenAddress) => {
    const config = await cluster(
      `networking: {ipFamily: ${family}}\nnodes: [{extraPortMappings: [{containerPort: 80}]}]`,
    );
    expect(config.networking).toMatchObject({ apiServerAddress, podSubnet, serviceSubnet });
    expect(config.nodes[0]?.extraPortMappings).toEqual([
      { containerPort: 80, hostPort: 0, listenAddress, protocol: "TCP" },
    ]);
  });

  test.each([
    ["dnsSearch:", undefined],
    ["dnsSearch: []", []],
    ["dnsSearch: [a.example]", ["a.example"]],
  ])("%s inherits, clears or replaces", async (field, expected) => {
    expect((await cluster(`networking:\n  ${field}`)).networking.dnsSearch).toEqual(expected);
  });

  test("host paths are relative to the working directory", async () => {
    const { nodes } = await cluster("nodes: [{extraMounts: [{hostPath: ./data, containerPath: /data}]}]");
    expect(nodes[0]?.extraMounts).toEqual([
      {
        hostPath: resolve("data"),
        containerPath: "/data",
        readOnly: false,
        selinuxRelabel: false,
        propagation: "None",
      },
    ]);
  });

  test("a host path that expects a shell draws a warning", async () => {
    const warnings = await warningsOf(
      `${HEADER}nodes:\n- extraMounts:\n  - {hostPath: ~/data, containerPath: /d}`,
    );
    expect(warnings).toEqual([expect.stringMatching(/^c\.yaml:5:16: .*not expanded/)]);
  });
});

describe("values mean what they mean to kind", () => {
  test("null and empty fields are absent, and null items are left out", async () => {
    const empty = `name: ""\nnetworking: ~\nfeatureGates:\nkubeadmConfigPatches:\n-\nnodes:\n-\n- role:\n  image: ""\n  labels: null`;
    expect(await cluster(empty)).toEqual(await cluster(""));
  });

  test("text keeps its spelling", async () => {
    const config = await cluster(
      "name: 007\nruntimeConfig: {api/all: False}\nnodes: [{labels: {v: 1.10, on: yes, bare: }}]",
    );
    expect(config.name).toBe("007");
    expect(config.runtimeConfig).toEqual({ "api/all": "False" });
    expect(config.nodes[0]?.labels).toEqual({ v: "1.10", on: "yes", bare: "" });
  });

  test("booleans take YAML 1.1's words, and a gate without a value is off", async () => {
    const { featureGates } = await cluster("featureGates: {A: yes, B: Off, C: y, D: 'TRUE', E: }");
    expect(featureGates).toEqual({ A: true, B: false, C: true, D: true, E: false });
  });

  test.each(["0x1F90", "8_080", "8080.0", "0o17620", "017620", "+8080"])("%s is a port", async (port) => {
    expect((await cluster(`networking: {apiServerPort: ${port}}`)).networking.apiServerPort).toBe(8080);
  });

  test("a written key beats a merged one, and the first merged map beats the next", async () => {
    const { nodes } = await cluster(
      "nodes:\n- &a {image: a}\n- &b {image: b, labels: {x: y}}\n- role: worker\n  <<: [*a, *b, {role: control-plane}]",
    );
    expect(nodes[2]).toMatchObject({ role: "worker", image: "a", labels: { x: "y" } });
  });

  test("brackets and quotes may hold lines of any indentation", async () => {
    const config = await cluster(
      `networking:\n  dnsSearch: [\na.example,\n\tb.example\n]\nruntimeConfig:\n  a: "x\ny"\nname: 'n'# note`,
    );
    expect(config).toMatchObject({
      name: "n",
      runtimeConfig: { a: "x y" },
      networking: { dnsSearch: ["a.example", "b.example"] },
    });
  });

  test("other documents are ignored, even broken ones", async () => {
    const text = `${HEADER}name: a\n---\napiVersion: v1\nkind: ConfigMap\n---\n{{ not yaml ]\n---\n${HEADER}name: b\n`;
    expect((await load(text)).cluster.name).toBe("a");
    expect(await warningsOf(text)).toEqual([
      expect.stringContaining("c.yaml:10:1: this document is ignored"),
    ]);
  });

  test("fields after a stray separator are ignored with a warning", async () => {
    expect(await warningsOf(`${HEADER}---\nnodes: []`)).toEqual([
      expect.stringContaining("c.yaml:4:1: this document is ignored"),
    ]);
  });

  test("labels that a patch replaces are not checked", async () => {
    const patch = "{kind: InitConfiguration, nodeRegistration: {kubeletExtraArgs: {node-labels: a=b}}}";
    const { nodes } = await cluster(
      `nodes:\n- labels: {node-role.kubernetes.io/x: ""}\n  kubeadmConfigPatches: ["${patch}"]`,
    );
    expect(nodes[0]?.labels).toEqual({ "node-role.kubernetes.io/x": "" });
  });

  test("__proto__ is a key like any other", async () => {
    const { runtimeConfig } = await cluster("runtimeConfig: {__proto__: x, constructor: y}");
    expect(JSON.stringify(runtimeConfig)).toBe('{"__proto__":"x","constructor":"y"}');
    expect(await refusal(`${HEADER}__proto__: {name: x}`)).toContain('unknown field "__proto__"');
  });
});

describe("overrides", () => {
  test("name and image beat the config's, which then need not be valid", async () => {
    const config = await cluster("name: BAD\nnodes: [{image: a b}, {role: worker}]", {
      name: "b",
      image: "i:1",
    });
    expect(config.name).toBe("b");
    expect(config.nodes.map(({ image }) => image)).toEqual(["i:1", "i:1"]);
  });

  test("counts are totals, made up by plain nodes with a listed node's image", async () => {
    const listed = "nodes: [{image: cp, labels: {a: b}}, {role: worker, image: w}]";
    const { nodes } = await cluster(listed, { controlPlanes: 2, workers: 2 });
    expect(nodes.map(({ role, image, labels }) => [role, image, labels])).toEqual([
      ["control-plane", "cp", { a: "b" }],
      ["worker", "w", {}],
      ["control-plane", "cp", {}],
      ["worker", "w", {}],
    ]);
  });

  test.each([
    [{ workers: 0 }, "set to 0, but the config lists 1"],
    [{ workers: 1.5 }, "must be a whole number"],
    [{ controlPlanes: 0 }, "must be a whole number from 1"],
    [{ workers: 1e9 }, "more than 200 nodes"],
    [{ name: "A" }, 'Invalid config: name: "A" is not a valid cluster name'],
    [{ image: "--privileged" }, "is not an image"],
  ])("%o is refused", async (options, message) => {
    expect(await refusal(`${HEADER}nodes: [{}, {role: worker}]`, options)).toContain(message);
  });
});

describe("a config given as an object", () => {
  test("needs no header, and means what the file means", async () => {
    const object = { name: "a", image: undefined, nodes: [{ labels: { n: 1 } }], featureGates: { A: true } };
    expect(await load("", { config: { object } })).toEqual(
      await load(`${HEADER}name: a\nnodes: [{labels: {n: 1}}]\nfeatureGates: {A: true}`),
    );
  });

  test("has its faults named by path", async () => {
    expect(await refusal("", { config: { object: { nodes: [{ role: "wroker" }] } } })).toBe(
      'Invalid config: nodes[0].role: "wroker" is not valid; did you mean "worker"?',
    );
  });
});
