import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { elf } from "../../../../packages/addon-credentials/test/elf.ts";
import { engineContents, scratchDirectory, testCluster } from "../../src/index.ts";
import { freePort } from "../../src/registries.ts";

const [NATIVE, FOREIGN] = process.arch === "arm64" ? [183, 62] : [62, 183];

function plugin(content: string | Buffer, { name = "plugin", mode = 0o755 } = {}) {
  const path = join(scratchDirectory(), name);
  writeFileSync(path, content, { mode });
  return { path, matchImages: ["registry.test"] };
}

/** Resolves with what a create says, having checked that it fails and leaves nothing, not even its registry. */
async function refusal(entry: object, config?: object): Promise<string> {
  const extensions = { registry: { port: await freePort() }, credentialProviders: [entry] };
  await using cluster = testCluster({ name: "refused", config, extensions });
  const before = await engineContents(cluster.provider);
  const { exitCode, stderr } = await cluster.create().catch((error) => error);
  expect(exitCode).toBe(1);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(await engineContents(cluster.provider)).toEqual(before);
  return stderr;
}

const script = () => plugin("#!/bin/sh\n");
const ownFlag = JSON.stringify({
  kind: "JoinConfiguration",
  nodeRegistration: { kubeletExtraArgs: { "image-credential-provider-config": "/mine.yaml" } },
});

test.each([
  ["a missing plugin", { ...script(), path: "./absent" }, /absent does not exist/],
  ["a plugin that is not executable", plugin("#!/bin/sh\n", { mode: 0o644 }), /is not executable/],
  ["a macOS binary", plugin(Buffer.from("cffaedfe0c000001", "hex")), /is a macOS program/],
  [
    "a binary for another architecture",
    plugin(elf({ machine: FOREIGN })),
    /is built for a.*64, but nodes are a.*64/,
  ],
  [
    "a Docker credential helper",
    plugin("#!/bin/sh\n", { name: "docker-credential-pass" }),
    /Docker credential helper/,
  ],
  [
    "a pattern that can match nothing",
    { ...script(), matchImages: ["registry.test/*"] },
    /can match no image: paths take no wildcards/,
  ],
  [
    "an invalid duration",
    { ...script(), defaultCacheDuration: "1 day" },
    /defaultCacheDuration.*must be a duration/,
  ],
])("%s is refused before any node boots", async (_, entry, cause) => {
  const stderr = await refusal(entry);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toContain("Starting the registry");
});

test("a patch that would turn the providers off is refused", async () => {
  expect(await refusal(script(), { kubeadmConfigPatches: [ownFlag] })).toContain(
    "sets the kubelet's --image-credential-provider-config",
  );
});

test.each([
  [
    "loader",
    plugin(elf({ machine: NATIVE, loader: "/lib/ld-musl-x86_64.so.1" })),
    /needs the loader \/lib\/ld-musl[^]*linked against musl/,
  ],
  ["interpreter", plugin("#!/usr/bin/env node\n"), /needs the interpreter node, which node .* lacks/],
])("a missing %s is named before the kubelet starts", async (_, entry, cause) => {
  expect(await refusal(entry)).toMatch(cause);
});
