import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { hideSecrets, secretsIn } from "../../../src/kernel/logs/secrets.ts";

test("a secret is hidden where it stands, and the same text elsewhere is kept", () => {
  const configWith = (password, other) => ({
    nodes: [{ image: `${other}/node`, labels: { auth: other } }],
    registry: { auth: { username: other, password } },
  });
  const word = fc.stringMatching(/^[a-z]{1,12}$/).filter((text) => text !== "true" && text !== "false");
  fc.assert(
    fc.property(word, (text) => {
      expect(hideSecrets(configWith(text, text))).toEqual(configWith("REDACTED", text));
    }),
    { seed: 1 },
  );
});

test("a plugin's arguments and variables lose only their secrets", () => {
  const pluginWith = (secret) => ({
    matchImages: ["1.dkr.ecr.eu-west-1.amazonaws.com"],
    args: ["--token", secret, `--api-key=${secret}`, "--use-token", "--region", "eu-west-1", "token", "get"],
    env: [
      { name: "AWS_REGION", value: "eu-west-1" },
      { name: "LOGIN", value: secret },
    ],
  });
  expect(hideSecrets(pluginWith("made-up-1"))).toEqual(pluginWith("REDACTED"));
  expect(secretsIn({ args: ["--token", "made-up-1"] })).toContain("made-up-1");
});

test("a URL loses its login and its query", () => {
  expect(hideSecrets({ manifests: ["https://me:pw@a.test/me.yaml?sig=1", "/me/pw.yaml"] })).toEqual({
    manifests: ["https://REDACTED@a.test/me.yaml?REDACTED", "/me/pw.yaml"],
  });
});

test("a patch keeps every other value, and one with no secret keeps its very text", () => {
  const plain = "# mine\nkind: InitConfiguration\n";
  const hidden = hideSecrets({
    containerdConfigPatches: ['[configs."registry.test".auth]\npassword = "test"\nratio = 1.0'],
    kubeadmConfigPatches: [plain, "kind: JoinConfiguration\ndiscovery: {token: test, file: test}"],
    containerdConfigPatchesJSON6902: ["[{op: add, path: /test/password, value: test}]"],
  });
  expect(parseToml(hidden.containerdConfigPatches[0])).toEqual({
    configs: { "registry.test": { auth: { password: "REDACTED", ratio: 1 } } },
  });
  expect(hidden.kubeadmConfigPatches[0]).toBe(plain);
  expect(parseYaml(hidden.kubeadmConfigPatches[1]).discovery).toEqual({ token: "REDACTED", file: "test" });
  expect(JSON.parse(hidden.containerdConfigPatchesJSON6902[0])).toEqual([
    { op: "add", path: "/test/password", value: "REDACTED" },
  ]);
});
