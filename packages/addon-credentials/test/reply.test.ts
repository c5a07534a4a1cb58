import { expect, test } from "vitest";
import { explainDenial } from "../src/doctor/identity.ts";
import { judgeReply } from "../src/doctor/reply.ts";

const apiVersion = "credentialprovider.kubelet.k8s.io/v1";
const provider = { name: "login", apiVersion, matchImages: ["reg.io"] };
const login = { username: "dev", password: "s3cret" };
const valid = {
  kind: "CredentialProviderResponse",
  apiVersion,
  cacheKeyType: "Registry",
  auth: { "reg.io": login },
};
const judge = (reply: object | string) =>
  judgeReply(typeof reply === "string" ? reply : JSON.stringify({ ...valid, ...reply }), {
    provider,
    image: "reg.io/team/app",
  });

test("matching credentials come in the kubelet's order", () => {
  const { check, credentials } = judge({
    auth: { "*.io": login, "reg.io/team": login, "other.io": login, "reg.io": login },
  });
  expect(check.status).toBe("ok");
  expect(credentials.map(({ key }) => key)).toEqual(["reg.io/team", "reg.io", "*.io"]);
});

test("a reply without credentials is valid", () => {
  expect(judge({ auth: null }).check.status).toBe("warning");
});

test.each([
  ["", "it is empty"],
  [`logging in with s3cret\n${JSON.stringify(valid)}`, "not one JSON object"],
  ['{"ServerURL":"reg.io","Username":"dev","Secret":"s3cret"}', "Docker credential helper"],
  [{ kind: "s3cret" }, "kind must be CredentialProviderResponse"],
  [{ apiVersion: `${apiVersion}beta1` }, "as in the provider's config"],
  [{ cacheKeyType: undefined }, "cacheKeyType must be Image, Registry or Global"],
  [{ cacheKeyType: "ServiceAccount" }, "tokenAttributes.cacheType"],
  [{ cacheDuration: 60 }, "cacheDuration must be a duration"],
  [{ auth: { "reg.io": { ...login, email: "s3cret" } } }, "auth.reg.io.email is an unknown field"],
  [{ auth: { "reg.io": "s3cret" } }, "auth.reg.io must be an object"],
  [{ auth: { "reg.io:443": login } }, "No key of the reply's auth matches"],
])("names the fault in %j, and quotes no value", (reply, fault) => {
  const { check, credentials } = judge(reply);
  expect(check).toMatchObject({ status: "failed", message: expect.stringContaining(fault) });
  expect(check.message).not.toContain("s3cret");
  expect(credentials).toEqual([]);
});

test.each([
  ["Token", "ok"],
  ["ServiceAccount", "failed"],
])("a token as the password, with cacheType %s, is %s", (cacheType, status) => {
  const tokenAttributes = { serviceAccountTokenAudience: "reg", cacheType };
  const question = { provider: { ...provider, tokenAttributes }, image: "reg.io/app", token: "s3cret" };
  expect(judgeReply(JSON.stringify(valid), question).check.status).toBe(status);
});

// Synthetic lines, in the shape of the NodeRestriction admission plugin's errors.
test.each([
  String.raw`err="serviceaccounts \"a\" is forbidden: audience \"reg\" not found in pod spec volume"`,
  'system:node:a is not authorized to request tokens for audience "reg"',
])("a logged denial is put down to RBAC: %s", (line) => {
  expect(explainDenial(line, "reg")?.message).toContain("RBAC denied it the audience");
  expect(explainDenial(line, "other")).toBeUndefined();
});
