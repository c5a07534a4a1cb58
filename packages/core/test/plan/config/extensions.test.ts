import { expect, test } from "vitest";
import { EXTENSIONS, HEADER, load, refusal } from "./helpers.ts";

const extensions = async (fields: string, overrides?: Record<string, unknown>) =>
  (await load(EXTENSIONS + fields, { extensions: overrides })).extensions;

test("the network and the restart policy are read", async () => {
  expect(
    await extensions("network: {name: lab, subnet: '172.30.0.0/16, fd00::/64'}\nrestartPolicy: Always"),
  ).toEqual({
    network: { name: "lab", subnet: "172.30.0.0/16,fd00::/64" },
    restartPolicy: "always",
    addons: {},
  });
});

test("an addon's settings are read as leniently as the rest, and get its defaults", async () => {
  const { addons } = await extensions(
    "vault: {sealed: 'yes', mode: dev, auth: {username: no, password: 0123}, tags: [1.10, 2]}",
  );
  expect(addons).toEqual({
    vault: {
      port: 8200,
      sealed: true,
      mode: "Dev",
      auth: { username: "no", password: "0123" },
      tags: ["1.10", 2],
    },
  });
  expect((await extensions("vault: {port: '80', auth: }")).addons).toEqual({ vault: { port: 80 } });
});

test("false turns an addon off, also one that is not installed", async () => {
  expect((await extensions("vault: off\ncloudProvider: false")).addons).toEqual({});
});

test.each([
  [{ vault: { port: 2 } }, { vault: { port: 2, sealed: true } }],
  [{ vault: true }, { vault: { port: 1, sealed: true } }],
  [{ vault: undefined }, { vault: { port: 1, sealed: true } }],
  [{ vault: false }, {}],
])("the override %j is merged over the file's settings", async (overrides, addons) => {
  expect((await extensions("vault: {port: 1, sealed: true}", overrides)).addons).toEqual(addons);
});

test.each([
  ["cloudProvider", "@kindred/ccm"],
  ["registry", "@kindred/addon-registry"],
  ["credentialProviders", "@kindred/addon-credentials"],
  ["simulatedNodes", "@kindred/addon-kwok"],
  ["metrics", "@kindred/addon-metrics"],
  ["sharedStorage", "@kindred/addon-shared-storage"],
])("%s without its addon names %s", async (key, name) => {
  expect(await refusal(`${EXTENSIONS}${key}: true`)).toContain(
    `c.yaml:6:1: "${key}" needs the package ${name};`,
  );
  expect(await refusal(HEADER, { extensions: { [key]: true } })).toContain(name);
});

test.each([
  ["valut: true", '6:1: unknown field "valut"; did you mean "vault"?'],
  ["nodes: []", '6:1: unknown field "nodes"; it belongs at the top level of the Cluster'],
  ["vault:", '6:1: "vault" has no value'],
  ["vault: {prot: 1}", '6:9: vault: unknown field "prot"; did you mean "port"?'],
  ["vault: {port: abc}", "6:15: vault.port: expected number"],
  ["vault: {auth: {username: a}}", "6:15: vault.auth.password: this field is required"],
  ["vault: [a]", "6:8: vault: expected true, or expected object"],
  ["network: {name: a b}", "6:17: network.name"],
  ["network: {subnet: 172.30.0.0}", "not a CIDR"],
  ["network: {subnet: '172.30.0.0/16,fd00::1/64'}", 'did you mean "fd00::/64"?'],
  ["network: {subnet: 172.30.1.0/16}", 'did you mean "172.30.0.0/16"?'],
  ["network: {subnet: 172.30.0.0/30}", "too small"],
  [
    "network: {subnet: 10.244.5.0/24}",
    "6:19: network.subnet: 10.244.5.0/24 overlaps the cluster's podSubnet",
  ],
  ["network: {subnet: 10.0.0.0/9}", "overlaps the cluster's serviceSubnet, 10.96.0.0/16"],
  ["---\nkind: Extensions\napiVersion: kindred/v1alpha1", "7:1: this is a second Extensions document"],
])("%j is refused", async (fields, message) => {
  expect(await refusal(EXTENSIONS + fields)).toContain(message);
});

test.each([
  ["kind: Extension\napiVersion: kindred/v1alpha1", 'did you mean "Extensions"?'],
  ["kind: extensions", 'did you mean "Extensions"?'],
  ["kind: Extensions\napiVersion: kind.x-k8s.io/v1alpha4", 'did you mean "kindred/v1alpha1"?'],
  ["kind: Addons\napiVersion: kindred/v1", 'did you mean "Extensions"?'],
  ["kind:Extensions\napiVersion:kindred/v1alpha1", "expected a map that starts with"],
  ["kind:Extensions\napiVersion:kindred/v1alpha1\nvault: true", "invalid YAML"],
  ["cloudProvider: true", 'the line "kind: Extensions" is missing'],
  ["kind: Extensions\napiVersion: kindred/v1alpha1\nvault: [", "invalid YAML"],
])("the near miss %j is reported, not ignored", async (document, message) => {
  expect(await refusal(`${HEADER}---\n${document}`)).toContain(message);
});

test("another tool's Extension is ignored", async () => {
  const { extensions } = await load(`${HEADER}---\nkind: Extension\napiVersion: example.com/v1\nregistry: a`);
  expect(extensions.addons).toEqual({});
});

test.each([
  `${EXTENSIONS}vault: {auth: {username: a, password: s3cret-and-far-too-long}}`,
  `${EXTENSIONS}vault: {auth: {username: a, password:s3cret}}`,
  `${EXTENSIONS}vault: {auth: {username: a, password: a,s3cret}}`,
  `${EXTENSIONS}vault: {auth: {username: a, pasword: s3cret}}`,
  `${EXTENSIONS}vault: {auth: a:s3cret}`,
  ...[
    "*s3cret",
    "!s3cret",
    "|s3cret",
    "@s3cret",
    '"s3cret',
    '"\\xs3cret"',
    "'a's3cret",
    "{s3cret}",
    "s3cret: a",
  ].map((password) => `${EXTENSIONS}vault:\n  auth:\n    username: a\n    password: ${password}\n`),
  `${HEADER}containerdConfigPatches: ["password = s3cret"]`,
  `${HEADER}containerdConfigPatchesJSON6902: ['[{"value": "s3cret" "op": "add"}]']`,
])("a password is not echoed: %#", async (text) => {
  expect(await refusal(text)).not.toContain("s3cret");
});
