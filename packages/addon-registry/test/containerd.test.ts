import type { ClusterConfig } from "@kindred/core";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { containerdPatch, hostsFiles, routes } from "../src/containerd.ts";

const all = routes({ port: 5001, mirrors: ["docker.io"] }, "kind");
const cluster = (config: object) =>
  ({
    nodes: [],
    containerdConfigPatches: [],
    containerdConfigPatchesJSON6902: [],
    ...config,
  }) as unknown as ClusterConfig;
const SECTION = 'plugins."io.containerd.grpc.v1.cri".registry';
const patched = (config: object) =>
  JSON.parse(JSON.stringify(parse(containerdPatch(all, cluster(config))))).plugins[
    "io.containerd.grpc.v1.cri"
  ].registry;

test("the registry has no fallback, and a cache falls back to its upstream", () => {
  const files = Object.fromEntries(
    hostsFiles(all, cluster({})).map(({ path, content }) => [path, parse(String(content))]),
  );
  expect(files).toMatchObject({
    "/etc/containerd/certs.d/localhost:5001/hosts.toml": { server: "http://kindred-registry-5001:5000" },
    "/etc/containerd/certs.d/docker.io/hosts.toml": { server: "https://registry-1.docker.io" },
  });
});

test("older node images are told where the hosts files are", () => {
  expect(patched({ containerdConfigPatches: ["[debug]\nlevel = 'info'"] })).toEqual({
    config_path: "/etc/containerd/certs.d",
  });
});

test.each([
  { containerdConfigPatches: [`[${SECTION}.mirrors."reg.io"]\nendpoint = ["http://mine"]`] },
  { containerdConfigPatches: [`[${SECTION}.configs."reg.io".tls]\ninsecure_skip_verify = true`] },
  { containerdConfigPatchesJSON6902: ['[{"op":"add","path":"/plugins/x/registry/mirrors","value":{}}]'] },
])("inline registry settings are joined, as containerd refuses config_path beside them: %j", (config) => {
  expect(patched(config)).not.toHaveProperty("config_path");
  expect(patched(config).mirrors["localhost:5001"]).toEqual({
    endpoint: ["http://kindred-registry-5001:5000"],
  });
  expect(patched(config).mirrors["docker.io"].endpoint).toEqual([
    expect.stringContaining("kindred-cache-"),
    "https://registry-1.docker.io",
  ]);
});

test("the hosts files follow the user's own config_path", () => {
  const config = cluster({ containerdConfigPatches: [`[${SECTION}]\nconfig_path = "/mine:/other"`] });
  expect(hostsFiles(all, config)[0]?.path).toBe("/mine/localhost:5001/hosts.toml");
});
