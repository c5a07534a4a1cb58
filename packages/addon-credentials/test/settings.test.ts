import { expect, test } from "vitest";
import { z } from "zod";
import { kubeletConfig } from "../src/kubelet-config.ts";
import { schema } from "../src/settings.ts";
import { audienceRbac } from "../src/tokens.ts";

const plugin = { path: "./bin/login", matchImages: ["reg.io"] };
const tokenAttributes = {
  serviceAccountTokenAudience: "reg",
  cacheType: "Token",
  requireServiceAccount: true,
};
const rendered = (entry: object, minor?: number) =>
  JSON.parse(String(kubeletConfig(schema.parse([entry]), minor).content));

test("a path and a pattern make a complete kubelet config", () => {
  expect(rendered(plugin)).toEqual({
    apiVersion: "kubelet.config.k8s.io/v1",
    kind: "CredentialProviderConfig",
    providers: [
      {
        name: "login",
        matchImages: ["reg.io"],
        apiVersion: "credentialprovider.kubelet.k8s.io/v1",
        defaultCacheDuration: "1m",
      },
    ],
  });
});

test("older kubelets get the config that they understand", () => {
  expect(rendered({ ...plugin, tokenAttributes }, 34).providers[0].tokenAttributes).toEqual(tokenAttributes);
  expect(rendered({ ...plugin, tokenAttributes }, 33).providers[0].tokenAttributes).not.toHaveProperty(
    "cacheType",
  );
  expect(rendered(plugin, 25).apiVersion).toBe("kubelet.config.k8s.io/v1beta1");
});

test("stored settings are read back unchanged", () => {
  const settings = schema.parse([{ ...plugin, tokenAttributes }]);
  expect(schema.parse(JSON.parse(JSON.stringify(settings)))).toEqual(settings);
});

const withToken = (change: object) => ({ tokenAttributes: { ...tokenAttributes, ...change } });

test.each([
  [{ matchImages: [] }, "at least one pattern"],
  [{ matchImages: ["reg.io/*"] }, '"reg.io/*" can match no image'],
  [{ matchImage: ["reg.io"] }, "matchImage"],
  [{ defaultCacheDuration: "5" }, "must be a duration"],
  [{ defaultCacheDuration: "-1m" }, "must be a duration"],
  [{ apiVersion: "v1" }, "credentialprovider.kubelet.k8s.io/v1"],
  [{ path: "./my plugin" }, "set name"],
  [{ name: "../login" }, "cannot name a plugin"],
  [{ name: ".." }, "cannot name a plugin"],
  [{ env: [{ name: "A=B", value: "" }] }, "variable's name"],
  [
    { tokenAttributes, apiVersion: "credentialprovider.kubelet.k8s.io/v1beta1" },
    "when there are tokenAttributes",
  ],
  [withToken({ cacheType: "Registry" }), "ServiceAccount"],
  [withToken({ requireServiceAccount: false, requiredServiceAccountAnnotationKeys: ["a"] }), "must be true"],
  [
    withToken({ requiredServiceAccountAnnotationKeys: ["a"], optionalServiceAccountAnnotationKeys: ["a"] }),
    "twice",
  ],
  [withToken({ optionalServiceAccountAnnotationKeys: ["a b"] }), "annotation key"],
])("refuses %j, which would stop the kubelet or never work", (change, message) => {
  expect(z.prettifyError(schema.safeParse([{ ...plugin, ...change }]).error as z.ZodError)).toContain(
    message,
  );
});

test("one program may serve twice, under two names", () => {
  expect(schema.safeParse([plugin, plugin]).error?.message).toContain("two providers named");
  expect(schema.safeParse([plugin, { ...plugin, name: "other" }]).success).toBe(true);
});

test("nodes are granted the audiences in use and no others", () => {
  expect(audienceRbac(schema.parse([plugin]))).toEqual([]);
  expect(audienceRbac(schema.parse([{ ...plugin, tokenAttributes }]))).toMatchObject([
    { rules: [{ resources: ["reg"], verbs: ["request-serviceaccounts-token-audience"] }] },
    { subjects: [{ kind: "Group", name: "system:nodes" }] },
  ]);
});
