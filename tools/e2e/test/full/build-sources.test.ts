import { createHash } from "node:crypto";
import { once } from "node:events";
import { createReadStream, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, afterEach, expect, test } from "vitest";
import {
  BUSYBOX_IMAGE,
  docker,
  engineContents,
  KINDRED_BIN,
  NODE_IMAGE,
  program,
  scratchDirectory,
} from "../../src/index.ts";
import { build, LAB_BASE_IMAGE, LAB_SERVER_TARBALL } from "../suites/build.ts";

const VERSION = NODE_IMAGE.split(":")[1];
const FILE = "kubernetes-server-linux-amd64.tar.gz";
const tarball = readFileSync(LAB_SERVER_TARBALL);
const asked = [];
const server = createServer(({ url }, response) => {
  asked.push(url);
  if (url === "/ci/latest.txt") response.end(`${VERSION}\n`);
  else if (!url.includes(`/${VERSION}/${FILE}`)) response.writeHead(404).end();
  else if (url.endsWith(".sha256")) response.end(createHash("sha256").update(tarball).digest("hex"));
  else createReadStream(LAB_SERVER_TARBALL).pipe(response);
});
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => void server.close());
const mirror = `http://127.0.0.1:${server.address().port}`;

const IMAGE = "built.test/source:1";
const ARGS = ["--base-image", LAB_BASE_IMAGE, "--image", IMAGE];
const inImage = async (...argv) =>
  (await docker(["run", "--rm", "--network=none", "--entrypoint=env", IMAGE, ...argv])).stdout;
const exists = async () => (await docker(["image", "inspect", IMAGE], { reject: false })).exitCode === 0;
afterEach(async () => {
  await docker(["rmi", IMAGE], { reject: false });
  expect(await engineContents()).toEqual({ containers: [], volumes: [] });
});

test.for([
  ["release", VERSION, `/${VERSION}/${FILE}`],
  ["ci", "ci/latest", `/ci/${VERSION}/${FILE}`],
  ["url", `${mirror}/own/${VERSION}/${FILE}`, `/own/${VERSION}/${FILE}`],
])("builds from a %s", async ([, source, path]) => {
  const { stderr } = await build("docker", [source, ...ARGS], { env: { KINDRED_KUBERNETES_MIRROR: mirror } });
  expect(stderr).toContain(`with Kubernetes ${VERSION}`);
  expect(asked).toEqual(expect.arrayContaining([path, `${path}.sha256`]));
  expect(await inImage("kubelet", "--version")).toBe(`Kubernetes ${VERSION}`);
});

test("builds from the checkout in the working directory", async () => {
  const [checkout, bin] = [join(scratchDirectory(), "my kubernetes"), scratchDirectory()];
  mkdirSync(join(checkout, "hack"), { recursive: true });
  writeFileSync(join(checkout, "go.mod"), "// A comment\r\nmodule k8s.io/kubernetes\r\n");
  const script = (path, text) => writeFileSync(path, `#!/bin/sh -e\n${text}\n`, { mode: 0o755 });
  script(
    join(checkout, "hack/print-workspace-status.sh"),
    `echo gitCommit 1; echo gitVersion ${VERSION}+1234abc`,
  );
  script(
    join(bin, "make"),
    `printf '%s\\n' "$@" >called
    mkdir -p _output/dockerized/bin/linux _output/release-images
    tar -xf "$LAB_SERVER_TARBALL"
    for path in dockerized/bin/linux release-images; do ln -s "$PWD/kubernetes/server/bin" _output/$path/amd64; done`,
  );
  await build("docker", ARGS, { cwd: checkout, env: { PATH: `${bin}:${process.env.PATH}` } });
  expect(readFileSync(join(checkout, "called"), "utf8").trim().split("\n")).toEqual([
    ...["-C", checkout, "quick-release-images", "KUBE_EXTRA_WHAT=cmd/kubeadm cmd/kubectl cmd/kubelet"],
    ...[
      "KUBE_VERBOSE=0",
      "KUBE_BUILD_HYPERKUBE=n",
      "KUBE_BUILD_CONFORMANCE=n",
      "KUBE_BUILD_PLATFORMS=linux/amd64",
    ],
  ]);
  expect(await inImage("cat", "/kind/version")).toBe(`${VERSION}+1234abc`);
});

test("adds an archive to a finished image", async () => {
  const archive = join(scratchDirectory(), "more.tar");
  await docker(["tag", BUSYBOX_IMAGE, "more:1"]);
  await docker(["save", "--output", archive, "more:1"]);
  await build("docker", ["--from", NODE_IMAGE, "--image", IMAGE, "--preload", archive]);
  const listing = await inImage(
    "sh",
    "-c",
    "containerd 2>/dev/null & until ctr version >/dev/null; do sleep 0.2; done; ctr --namespace=k8s.io images list --quiet",
  );
  expect(listing.split("\n")).toEqual(
    expect.arrayContaining(["docker.io/library/more:1", `registry.k8s.io/kube-proxy:${VERSION}`]),
  );
});

async function tarballOf(files) {
  const directory = scratchDirectory();
  mkdirSync(join(directory, "kubernetes/server/bin"), { recursive: true });
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(directory, "kubernetes/server/bin", name), content);
  await program("tar")(["-czf", FILE, "kubernetes"], { cwd: directory });
  return join(directory, FILE);
}

function cutAt(length) {
  const path = join(scratchDirectory(), FILE);
  writeFileSync(path, tarball.subarray(0, length));
  return path;
}

const FOR_ARM = Buffer.from(`7f454c460201${"00".repeat(12)}b700`, "hex");
test.for([
  ["is cut in an image", () => [cutAt(5e6), ...ARGS], /the tarball .* is damaged/],
  ["lacks its last bytes", () => [cutAt(-4), ...ARGS], /the tarball .* is damaged/],
  [
    "is for arm64",
    async () => [await tarballOf({ kubeadm: FOR_ARM }), ...ARGS],
    /is for arm64, but .* amd64/,
  ],
  ["is not the server's", async () => [await tarballOf({ README: "" }), ...ARGS], /lacks kubeadm, kubelet/],
  ["starts from busybox", () => ["--from", BUSYBOX_IMAGE, "--image", IMAGE], /has no containerd/],
  [
    "takes a base for a node image",
    () => ["--from", LAB_BASE_IMAGE, "--image", IMAGE],
    /not a kind node image/,
  ],
])("a build that %s is refused, and leaves nothing", async ([, args, words]) => {
  const { exitCode, stderr } = await build("docker", await args(), { reject: false });
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(words)]);
  expect(await exists()).toBe(false);
});

test.for(["SIGINT", "SIGKILL"])(
  "nothing is left of a build that got %s, at the latest once it is repeated",
  async (signal) => {
    const running = execa(
      process.execPath,
      [KINDRED_BIN, "build", "node-image", LAB_SERVER_TARBALL, ...ARGS],
      { reject: false },
    );
    let said = "";
    running.stderr.on(
      "data",
      (chunk) => (said += chunk).includes("Adding Kubernetes") && !running.killed && running.kill(signal),
    );
    await running;
    expect([await exists(), (await engineContents()).containers.length]).toEqual([
      false,
      signal === "SIGINT" ? 0 : 1,
    ]);
    if (signal === "SIGKILL") await build("docker", [cutAt(1000), ...ARGS], { reject: false });
  },
);
