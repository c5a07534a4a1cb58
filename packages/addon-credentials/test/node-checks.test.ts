import type { AddonContext, ClusterConfig, Command, Node, NodeFile } from "@kindred/core";
import { expect, test } from "vitest";
import { checkNode, manifestFile } from "../src/node-checks.ts";
import { schema, type Settings } from "../src/settings.ts";
import { refuseClosedGate, TOKEN_GATE } from "../src/tokens.ts";

const plain = { path: "login", matchImages: ["reg.io"] };
const tokenAttributes = {
  serviceAccountTokenAudience: "reg",
  cacheType: "Token",
  requireServiceAccount: true,
};
const withToken = { ...plain, tokenAttributes };

/** Resolves with the text of the files that the check wrote to a node of that version. */
async function check(version: string, plugin: object, tokenGate = false): Promise<string> {
  const manifest = manifestFile([], tokenGate);
  const files: Record<string, unknown> = {
    "/kind/version": `${version}\n`,
    [manifest.path]: manifest.content,
  };
  let written = "";
  const node = {
    run: async ({ argv }: Command) => files[argv[1] ?? ""],
    writeFiles: async (added: NodeFile[]) => (written += added.map(({ content }) => content).join()),
  };
  await checkNode(
    node as unknown as Node,
    { settings: schema.parse([plugin]) } as unknown as AddonContext<Settings>,
  );
  return written;
}

test("tokens need 1.34, or 1.33 with its gate and without cacheType", async () => {
  expect(JSON.parse(await check("v1.34.0", withToken)).providers[0].tokenAttributes).toEqual(tokenAttributes);
  expect(JSON.parse(await check("v1.33.2", withToken, true)).providers[0].tokenAttributes).toEqual({
    serviceAccountTokenAudience: "reg",
    requireServiceAccount: true,
  });
  await expect(check("v1.33.2", withToken)).rejects.toThrow(
    "tokenAttributes, which this Kubernetes 1.33 lacks",
  );
  await expect(check("v1.32.0", withToken, true)).rejects.toThrow("Kubernetes 1.32 lacks");
});

test("1.25 takes only the beta protocol", async () => {
  await expect(check("v1.25.16", plain)).rejects.toThrow("Kubernetes 1.25 lacks");
  const beta = { ...plain, apiVersion: "credentialprovider.kubelet.k8s.io/v1beta1" };
  expect(await check("v1.25.16", beta)).toContain('"kubelet.config.k8s.io/v1beta1"');
});

test("tokens are refused when their gate is turned off", () => {
  const cluster = { featureGates: { [TOKEN_GATE]: false } } as unknown as ClusterConfig;
  expect(() => refuseClosedGate(schema.parse([withToken]), cluster)).toThrow(`turns ${TOKEN_GATE} off`);
  expect(() => refuseClosedGate(schema.parse([plain]), cluster)).not.toThrow();
});
