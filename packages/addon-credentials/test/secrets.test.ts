import fc from "fast-check";
import { expect, test } from "vitest";
import { base64, Secrets } from "../src/doctor/secrets.ts";

test("a password is hidden in each form that a plugin might log", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", minLength: 1 }), (tail) => {
      const password = `Zq${tail}`;
      const secrets = new Secrets();
      secrets.addFromOutput(`not json ${JSON.stringify({ password })}`);
      secrets.addLogin({ username: "dev", password });
      const forms = [
        password,
        JSON.stringify(password).slice(1, -1),
        base64(`dev:${password}`),
        encodeURIComponent(password),
      ];
      expect(forms.map((form) => secrets.hideAll(form))).toEqual(forms.map(() => "[hidden]"));
    }),
    { seed: 1 },
  );
});

test("values from the config are hidden when the plugin fails before it replies", () => {
  const secrets = new Secrets();
  const env = [
    { name: "PASS", value: "abc" },
    { name: "LOGIN", value: "dev:long-one" },
    { name: "DEBUG", value: "1" },
  ];
  secrets.addFromConfig({
    name: "p",
    apiVersion: "",
    matchImages: [],
    env,
    args: ["--api-key", "xyz", "--token=uvw"],
  });
  expect(secrets.hideAll("exit 1: abc dev:long-one xyz uvw")).toBe(
    "exit 1: [$PASS] [$LOGIN] [hidden] [hidden]",
  );
});

test.each([
  "+ AWS_SECRET_ACCESS_KEY=s3cret",
  "+ token='a s3cret'",
  '{"access_token": "a s3cret"}',
  "> Authorization: Basic s3cret",
  "sending Bearer s3cret",
  "GET https://dev:s3cret@reg.io/v2/",
  "password: s3cret",
  "got eyJhbGc.s3cret.c2ln",
])("a secret that we were never told is hidden by its shape: %s", (line) => {
  expect(new Secrets().hideAll(line)).not.toContain("s3cret");
});

test("ordinary errors stay readable", () => {
  const line = "failed to get token: no credentials found in region eu-west-1";
  expect(new Secrets().hideAll(line)).toBe(line);
});
