import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { busyboxLayer } from "../../src/images.ts";
import { eventually, inLab, NODE_IMAGE, program, scratchDirectory, testCluster } from "../../src/index.ts";

const CRI = "io.containerd.grpc.v1.cri";
const CONFIG = "/etc/containerd/config.toml";
const HOSTS = "/etc/containerd/certs.d";

const filesIn = (directory) =>
  Object.fromEntries(
    readdirSync(directory, { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory())
      .map(({ parentPath, name }) => join(parentPath, name))
      .map((path) => [relative(directory, path), readFileSync(path, "latin1")]),
  );

/** A frame of uncompressed blocks. */
function zstd(content: Buffer): Buffer {
  const parts = [Buffer.from("28b52ffd0038", "hex")];
  for (let at = 0; at < content.length; at += 2 ** 17) {
    const [header, block] = [Buffer.alloc(3), content.subarray(at, at + 2 ** 17)];
    header.writeUIntLE(block.length * 8 + Number(at + block.length === content.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

/** A docker archive of one image. Both it and its layer are compressed with zstd. */
async function zstdArchive(name: string, platform: object, layer: Buffer): Promise<Buffer> {
  const cwd = scratchDirectory();
  const rootfs = { type: "layers", diff_ids: [`sha256:${createHash("sha256").update(layer).digest("hex")}`] };
  const files = {
    layer: zstd(layer),
    config: JSON.stringify({ ...platform, rootfs, config: { Env: ["PATH=/bin:/usr/bin"] } }),
    "manifest.json": JSON.stringify([{ Config: "config", RepoTags: [name], Layers: ["layer"] }]),
  };
  for (const [file, content] of Object.entries(files)) writeFileSync(join(cwd, file), content);
  await program("tar")(["-cf", "archive.tar", ...Object.keys(files)], { cwd });
  return zstd(readFileSync(join(cwd, "archive.tar")));
}

// The stand-in for a proxy listens on the engine's bridge.
describe.runIf(inLab)("a cluster from unusual inputs (in the lab only)", () => {
  const own = scratchDirectory();
  const docker = program("docker");
  const logins: string[] = [];
  const proxy = createServer().on("connect", ({ url, headers }, socket) => {
    logins.push(`${url} ${Buffer.from(headers["proxy-authorization"]?.slice(6) ?? "", "base64")}`);
    socket.on("error", () => undefined).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  let cluster, proxyUrl, ownFiles;
  const inNode = (...argv: string[]) => docker(["exec", `${cluster.name}-control-plane`, ...argv]);

  beforeAll(async () => {
    const format = "--format={{(index .IPAM.Config 0).Gateway}}";
    const { stdout: gateway } = await docker(["network", "inspect", format, "bridge"]);
    await once(proxy.listen(0, gateway), "listening");
    proxyUrl = `http://sam:blue%40$sky7%25n@${gateway}:${proxy.address().port}`;

    const { stdout: config } = await docker(["run", "--rm", "--entrypoint=cat", NODE_IMAGE, CONFIG]);
    writeFileSync(join(own, "config.toml"), config);
    mkdirSync(join(own, "certs.d/own.test"), { recursive: true });
    writeFileSync(join(own, "certs.d/own.test/hosts.toml"), 'server = "https://mirror.test"');
    ownFiles = filesIn(own);

    const extraMounts = [
      { hostPath: join(own, "config.toml"), containerPath: CONFIG },
      { hostPath: join(own, "certs.d"), containerPath: HOSTS, readOnly: true },
    ];
    cluster = testCluster({
      name: "unusual",
      ready: false,
      args: ["--registry"],
      env: { HTTPS_PROXY: proxyUrl, NO_PROXY: String.raw`odd"one\out`, XDG_DATA_HOME: scratchDirectory() },
      config: {
        networking: { podSubnet: "10.244.0.0/24" },
        nodes: [{ extraMounts }],
        containerdConfigPatches: [
          `[plugins."${CRI}"]\nmax_container_log_line_size = 12345`,
          `[plugins."${CRI}".registry.configs."private.test".auth]\nusername = "sam"\npassword = 'gr"een<sea9'`,
        ],
      },
    });
    await cluster.create();
  });
  afterAll(async () => {
    proxy.close();
    await cluster?.delete();
  });

  async function expectInputsInEffect() {
    const { config } = JSON.parse((await eventually(() => inNode("crictl", "info"))).stdout);
    expect(config.maxContainerLogLineSize).toBe(12345);
    expect((await inNode("cat", `${HOSTS}/localhost:5001/hosts.toml`)).stdout).toContain("server = ");
    expect(filesIn(own)).toEqual(ownFiles);

    // The user's own hosts file sends this pull to the mirror.
    logins.length = 0;
    await expect(inNode("crictl", "pull", "own.test/app:1")).rejects.toThrow("Forbidden");
    expect(logins).toContain("mirror.test:443 sam:blue@$sky7%n");
    const { stdout } = await inNode("sh", "-c", "cat /proc/$(systemctl show -P MainPID kubelet)/environ");
    expect(stdout.split("\0")).toContain(`HTTPS_PROXY=${proxyUrl}`);
    expect(stdout).toContain(String.raw`,odd"one\out,`);
  }

  test("has its patches over the user's mounts, and the proxy's password intact", expectInputsInEffect);

  test("exports logs with no password", async () => {
    const directory = scratchDirectory();
    await cluster.kindred(["export", "logs", directory]);
    const files = Object.entries(filesIn(directory));
    expect(files.filter(([, text]) => /sky7|sea9/.test(text)).map(([name]) => name)).toEqual([]);
    expect(files.find(([name]) => name.endsWith("/journal.log"))[1]).toContain("REDACTED");
  });

  test("refuses a node for which the pod subnet has no range", async () => {
    await expect(cluster.kindred(["create", "node"])).rejects.toThrow("podSubnet 10.244.0.0/24 is too small");
    expect((await cluster.kindred(["get", "nodes"])).stdout).toBe(`${cluster.name}-control-plane`);
  });

  test("loads zstd archives and layers, also for WebAssembly", async () => {
    const layer = await busyboxLayer(docker);
    const platforms = {
      "example.test/packed:1": { os: "linux", architecture: "amd64" },
      "example.test/module:1": { os: "wasip1", architecture: "wasm" },
    };
    for (const [name, platform] of Object.entries(platforms)) {
      const input = await zstdArchive(name, platform, layer);
      expect((await cluster.kindred(["load", "image-archive", "-"], { input })).stderr).toBe("");
      await eventually(() => inNode("crictl", "inspecti", name));
    }
    expect(await cluster.runPod("echo ran", { image: "example.test/packed:1" })).toBe("ran");
  });

  test("keeps all that through a stop and a start", async () => {
    await cluster.kindred(["stop", "cluster"]);
    await cluster.kindred(["start", "cluster"]);
    await expectInputsInEffect();
  });

  test("keeps all that through a snapshot and its restore", async () => {
    await cluster.kindred(["create", "snapshot", "saved"]);
    await cluster.delete();
    await cluster.kindred(["create", "cluster", "--from-snapshot", "saved"]);
    await expectInputsInEffect();
  });
});
