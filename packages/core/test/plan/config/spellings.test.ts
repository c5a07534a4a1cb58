import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { HEADER, load, SEEDED } from "./helpers.ts";

const CLEAN = `${HEADER}networking:
  ipFamily: dual
  disableDefaultCNI: true
kubeadmConfigPatches:
- |
  kind: KubeletConfiguration
  maxPods: 50
nodes:
- role: control-plane
  image: node:v1.34.0
- role: worker
  image: node:v1.34.0
  extraMounts:
  - {hostPath: /é, containerPath: /a, propagation: HostToContainer}
  extraPortMappings:
  - {containerPort: 53, hostPort: 5353, protocol: UDP}
`;

const utf16 = (text: string) => Buffer.from(text, "utf16le");

test.each<[string, string | Uint8Array]>([
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["CR", CLEAN.replaceAll("\n", "\r")],
  ["a BOM in text", `\uFEFF${CLEAN}`],
  ["a BOM in bytes", Buffer.from(`\uFEFF${CLEAN}`)],
  ["UTF-16LE with CRLF", utf16(`\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`)],
  ["UTF-16BE", utf16(`\uFEFF${CLEAN}`).swap16()],
  ["a replacement character in a comment", Buffer.from(`# \uFFFD\n${CLEAN}`)],
  ["comments and separators around it", `# a\n---\n# b\n---\n${CLEAN}---\n`],
  ["a directive", `%YAML 1.1\n---\n${CLEAN}...\n`],
  ["anchors", CLEAN.replace("image: node", "image: &i node").replace(/image: node.*/, "image: *i")],
  ["quoted numbers and booleans", CLEAN.replace("5353", '"5353"').replace("true", "'true'")],
  [
    "other letter case",
    CLEAN.replace(/dual|worker|HostToContainer/g, (word) => word.toUpperCase()).replace("UDP", "udp"),
  ],
])("a config with %s means the same", async (_, content) => {
  expect(await load(content)).toEqual(await load(CLEAN));
});

const word = fc.stringMatching(/^[a-z][a-z0-9]{0,8}$/);
const configs = fc.record(
  {
    name: word,
    featureGates: fc.dictionary(word, fc.boolean()),
    runtimeConfig: fc.dictionary(
      word,
      fc.oneof(fc.string(), fc.constantFrom("yes", "1.10", "null", "~", "<<")),
    ),
    networking: fc.record({ apiServerPort: fc.integer({ min: -1, max: 65535 }), dnsSearch: fc.array(word) }),
    nodes: fc.array(fc.record({ image: word, labels: fc.dictionary(word, word) }), {
      minLength: 1,
      maxLength: 3,
    }),
  },
  { requiredKeys: [] },
);

test("however a config is written out, its values are read back", async () => {
  const styles = fc.record({
    collectionStyle: fc.constantFrom("block", "flow"),
    defaultStringType: fc.constantFrom("PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE"),
    indent: fc.integer({ min: 2, max: 6 }),
  });
  const property = fc.asyncProperty(configs, styles, async (fields, style) => {
    const text = stringify({ kind: "Cluster", apiVersion: "kind.x-k8s.io/v1alpha4", ...fields }, style);
    const config = await load(text);
    expect(config.cluster).toMatchObject(fields);
    expect(await load("", { config: { object: config.cluster as never } })).toEqual(config);
  });
  await fc.assert(property, SEEDED);
});

test("a damaged config is accepted, or refused with a position, and never crashes", async () => {
  const pieces = fc.constantFrom(...`:-[]{}"'&*!|>#?%,\t\n `, "", "---\n", "<<: ", "*i", "\n  ");
  const edits = fc.array(fc.tuple(fc.nat(CLEAN.length), fc.nat(4), pieces), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(edits, async (changes) => {
    const text = changes.reduce(
      (now, [at, cut, piece]) => now.slice(0, at) + piece + now.slice(at + cut),
      CLEAN,
    );
    await load(text).catch((error: unknown) => {
      expect(error).toMatchObject({
        code: "INVALID_CONFIG",
        message: expect.stringMatching(/c\.yaml:\d+:\d+: /),
      });
    });
  });
  await fc.assert(property, { ...SEEDED, numRuns: 500 });
});

test("lines inside brackets and quotes may have any indentation, and what follows keeps its place", async () => {
  const template = `${HEADER}nodes:
  - "role": control-plane
    'labels': {~a: "b",~d: e~}
    kubeadmConfigPatches:
      - "{kind:~InitConfiguration}"
      - |
        kind: JoinConfiguration
        a: [b]
    image:
      'x'
networking:
  dnsSearch:
    [~a.example,~'b.example'~]
  ipFamily: ipv4
`;
  const expected = await load(template.replaceAll("~", " "));
  const indents = fc.infiniteStream(fc.constantFrom("", " ", "\t", "   ", "         "));
  const property = fc.asyncProperty(indents, async (indent) => {
    const text = template.replaceAll("~", () => `\n${indent.next().value}`);
    expect(await load(text)).toEqual(expected);
    const line = text.split("\n").length - 1;
    await expect(load(text.replace("ipv4", "ipv5"))).rejects.toThrow(`c.yaml:${line}:13: `);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 50 });
});
