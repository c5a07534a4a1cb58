import { describe, expect, test } from "vitest";
import { cluster, HEADER, refusal } from "./helpers.ts";

test.each([
  ["nodes:\n- extraPortMapping: []", "4:3", 'did you mean "extraPortMappings"?'],
  ["networking:\n  disableDefaultCni: true", "4:3", 'did you mean "disableDefaultCNI"?'],
  ["extraMounts: []", "3:1", "it belongs in an item of nodes"],
  ["registry: true", "3:1", 'with "kind: Extensions"'],
  ["nodes:\n- role: master", "4:9", 'did you mean "control-plane"?'],
  ["nodes:\n- role: worker", "3:1", "needs a control plane"],
  ["nodes:\n- worker", "4:3", 'such as "role: ..."'],
  ["nodes:\n  role: worker", "4:3", 'expected a list, with "- "'],
  ["nodes:\n-role: worker", "4:1", 'a space after its "-"'],
  ["name: a\nname: b", "4:1", '"name" is given twice'],
  ["name: My_App", "3:7", 'did you mean "my-app"?'],
  ["name: ${NAME}", "3:7", "variables are not expanded"],
  ["name: a.", "3:7", "not a valid cluster name"],
  ["name: *none", "3:7", "names no anchor"],
  ["featureGates: {A: maybe}", "3:19", "expected true or false"],
  ["networking: {apiServerPort: 65536}", "3:29", "from -1 to 65535"],
  ["networking: {apiServerPort: 80.5}", "3:29", "a whole number"],
  ["networking: {apiServerAddress: localhost}", "3:32", 'did you mean "127.0.0.1"?'],
  ["networking: {apiServerAddress: 10.1}", "3:32", "not an IP address"],
  ["networking: {podSubnet: 10.0.0.0/33}", "3:25", "not a CIDR"],
  ["networking: {podSubnet: 'fd00::/56'}", "3:25", 'set "ipFamily: ipv6"?'],
  ["networking: {podSubnet: '10.0.0.0/8,fd00::/56'}", "3:25", 'set "ipFamily: dual"?'],
  ["networking: {ipFamily: dual, podSubnet: '10.0.0.0/8,11.0.0.0/8'}", "3:41", "one CIDR of each"],
  ["networking: {ipFamily: v6, podSubnet: 'fd00::/56'}", "3:24", "expected ipv4, ipv6 or dual"],
  ["nodes:\n- labels: {node-role.kubernetes.io/db: ''}", "4:12", "kubectl label node"],
  ["nodes:\n- labels: {a: two words}", "4:12", "the value in"],
  ["nodes:\n- labels: {A/b: c}", "4:12", "not a valid label"],
  ["nodes:\n- extraPortMappings:\n  - hostPort: 80", "5:5", 'needs a "containerPort"'],
  ["nodes:\n- extraMounts:\n  - {hostPath: /a, containerPath: a}", "5:35", 'did you mean "/a"?'],
  [
    "nodes:\n- extraMounts:\n  - {hostPath: /a, containerPath: /a}\n  - {hostPath: /b, containerPath: /a/}",
    "6:35",
    "already has a mount",
  ],
  ["nodes:\n\t- role: worker", "4:1", "use spaces"],
  ["networking:\n\u00a0 ipFamily: ipv6", "4:1", "use plain spaces"],
  ["nodes:\n- role: control-plane\n   image: a", "5:4", "indented too far"],
  ["name:\u00a0a\nnodes: []", "3:1", "use plain spaces"],
  ["```", "3:1", "Markdown code fence"],
  ["kind: Extensions", "3:1", 'is a "---" missing'],
  ['name: "a\nnodes: []\n', "3:7", "never closed"],
  ["kubeadmConfigPatches:\n- kind: InitConfiguration", "4:3", 'put "|" before it'],
  ["kubeadmConfigPatches:\n- |\n    kind: A\n\n    a: b: c\n", "7:8", "invalid YAML"],
  [
    "kubeadmConfigPatches:\n- |\n  kind: A\n  ---\n  - op: add",
    "7:3",
    "belongs in kubeadmConfigPatchesJSON6902",
  ],
  ['kubeadmConfigPatches: ["kind: A\\na: b: c"]', "3:24", "at line 2, column 4 of the patch"],
  ["kubeadmConfigPatchesJSON6902:\n- patch: |\n    - {op: ad, path: /a}", "5:12", 'did you mean "add"?'],
  ["kubeadmConfigPatchesJSON6902:\n- patch: |\n    - {op: remove, path: a}", "5:26", 'starts with "/"'],
  ["kubeadmConfigPatchesJSON6902:\n- name: config", "4:3", "remove it"],
  ["containerdConfigPatches:\n- |- # why\n  [a]\n    b = c", "6:9", "invalid TOML"],
  ['containerdConfigPatchesJSON6902:\n- |\n  [{"op": "add", "path": "/a"}]', "5:4", 'needs "value"'],
])("%j is one fault, at %s", async (fields, position, advice) => {
  const message = await refusal(HEADER + fields);
  expect(message).toContain(`Invalid config: c.yaml:${position}: `);
  expect(message).toContain(advice);
});

test.each([
  ["# nothing\n", "c.yaml:1:1: it is empty"],
  ["kind: Cluster\n", 'the line "apiVersion: kind.x-k8s.io/v1alpha4" is missing'],
  ["kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha3", 'did you mean "kind.x-k8s.io/v1alpha4"?'],
  ["kind: Extensions\napiVersion: kindred/v1alpha1", "Extensions must follow"],
  [Buffer.from([0x6b, 0xe9, 0x0a]), "c.yaml is not UTF-8 text"],
  [Buffer.from(HEADER, "utf16le"), "nor UTF-16 with a byte order mark"],
])("%j is not a config", async (content, message) => {
  expect(await refusal(content)).toContain(message);
});

test("all faults are reported together, in the file's order, and an anchor's only once", async () => {
  const fields =
    "nodes:\n- &a {rol: worker}\n- *a\nname: B\nname: c\ncontainerdConfigPatches: ['=']\n---\nkind: Extensions\napiVersion: kindred/v1alpha1\nrestartPolicy: often";
  const lines = (await refusal(HEADER + fields)).split("\n");
  expect(lines.map((line) => /c\.yaml:(\d+)/.exec(line)?.[1] ?? line)).toEqual([
    "The config has 5 problems:",
    "4",
    "6",
    "7",
    "8",
    "12",
  ]);
});

test("a long list of faults is cut short", async () => {
  const fields = Array.from({ length: 80 }, (_, index) => `field${index}: 1\n`).join("");
  expect((await refusal(HEADER + fields)).split("\n").slice(51)).toEqual(["  and 30 more"]);
});

test.each([
  [{}, 49],
  [{ workers: 100 }, 49],
  [{ controlPlanes: 3 }, 40],
])("with %o, the longest name has %d characters, and a longer one is told so", async (counts, longest) => {
  expect((await cluster("", { ...counts, name: "a".repeat(longest) })).name).toHaveLength(longest);
  const message = await refusal(HEADER, { ...counts, name: "a".repeat(longest + 1) });
  expect(message).toContain(`the longest allowed is ${longest}`);
});

describe("host ports", () => {
  const node = (...mappings: string[]) =>
    `- extraPortMappings: [${mappings.map((fields) => `{containerPort: 1, ${fields}}`).join(",")}]\n`;

  test.each([
    ["one node", node("hostPort: 80", "hostPort: 80, protocol: tcp")],
    ["two nodes", node("hostPort: 80") + node("hostPort: 80")],
    ["an address and a wildcard", node("hostPort: 80, listenAddress: 127.0.0.1") + node("hostPort: 80")],
    [
      "two spellings of an address",
      node("hostPort: 80, listenAddress: '::1'", "hostPort: 80, listenAddress: '0::1'"),
    ],
    ["both wildcards in one node", node("hostPort: 80", "hostPort: 80, listenAddress: '::'")],
    ["a node and the API server", `${node("hostPort: 80")}networking: {apiServerPort: 80}`],
  ])("clash between %s", async (_, nodes) => {
    expect(await refusal(`${HEADER}nodes:\n${nodes}`)).toContain("80/TCP is already published by");
  });

  test.each([
    ["protocols", node("hostPort: 80", "hostPort: 80, protocol: UDP")],
    ["addresses", node("hostPort: 80, listenAddress: 127.0.0.1", "hostPort: 80, listenAddress: 127.0.0.2")],
    ["families on two nodes", node("hostPort: 80") + node("hostPort: 80, listenAddress: '::'")],
    ["ports yet to be picked", node("hostPort: 0") + node("hostPort: 0")],
  ])("do not clash between different %s", async (_, nodes) => {
    const config = await cluster(`nodes:\n${nodes}`);
    expect(config.nodes.flatMap(({ extraPortMappings }) => extraPortMappings)).toHaveLength(2);
  });
});
