import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { buildExecutable } from "../../../packaging/test/release.ts";
import {
  CHECKOUT,
  engineContents,
  eventually,
  NODE_IMAGE,
  program,
  scratchDirectory,
  testCluster,
} from "../../src/index.ts";
import { createCalls } from "../../src/kind-clients.ts";
import { BACKEND_PORT, pushBackend } from "../../src/registries.ts";

const SOCKETS = { docker: "unix:///run/docker.sock", podman: "unix:///run/podman/podman.sock" };

/** The single executable on one engine, with no Node.js on PATH. */
export function testExecutable(provider) {
  const cluster = testCluster({ name: "single", provider });
  const { name, kubeconfig } = cluster;
  const bin = scratchDirectory();
  const env = { ...cluster.env, PATH: `${bin}:/usr/sbin:/usr/bin`, XDG_DATA_HOME: scratchDirectory() };
  const onPath = (file) => (args, options) =>
    program(file)(args, { ...options, env: { ...env, ...options?.env } });
  const [kindred, kind] = ["kindred", "kind"].map(onPath);
  const page = async (url, ...flags) =>
    (await program("curl")(["--fail", "--max-time", "3", ...flags, url])).stdout;
  let before;

  beforeAll(async () => {
    before = await engineContents(provider);
    await buildExecutable(bin);
    await kindred(["install", "kind-shim", bin]);
    const flags = ["--cloud-provider", "--registry", "--ingress", "--ready"];
    await kindred(["create", "cluster", "--name", name, "--image", NODE_IMAGE, ...flags]);
    await pushBackend(provider, ["localhost:5001/web:1"]);
    await cluster.kubectl(["run", "web", "--image", "localhost:5001/web:1"]);
    await cluster.kubectl([
      "expose",
      "pod",
      "web",
      "--type=LoadBalancer",
      "--port=80",
      `--target-port=${BACKEND_PORT}`,
    ]);
  });
  afterAll(() => cluster.delete());

  test("there is no Node.js on its PATH, and it needs only a normal system's libraries", async () => {
    expect((await onPath("/bin/sh")(["-c", "command -v node"], { reject: false })).stdout).toBe("");
    const needed = (await program("ldd")([join(bin, "kindred")])).stdout.match(/(?<=\t)lib[\w+-]+/g);
    expect(needed.filter((library) => !/^lib(c|m|dl|pthread|gcc_s|stdc\+\+)$/.test(library))).toEqual([]);
  });

  test("a pod from its registry answers behind a LoadBalancer", async () => {
    const answer = await eventually(async () => {
      const { status } = await cluster.get("service", "web");
      return page(`http://${status.loadBalancer.ingress[0].ip}`);
    });
    expect(answer).toBe("web");
  });

  test("it answers behind an Ingress too", async () => {
    await cluster.kubectl(["create", "ingress", "web", "--rule=app.localhost/*=web:80"]);
    expect(await eventually(() => page("http://app.localhost"))).toBe("web");
  });

  test("it loads a third party's provider, and so does its cloud controller manager", async () => {
    await kindred(["install", "plugin", join(CHECKOUT, "examples/provider-example")]);
    const options = { env: { EXAMPLE_HOST: SOCKETS[provider] } };
    expect((await kindred(["get", "clusters", "--provider", "example"], options)).stdout).toBe(name);
    await program("ln")(["-s", "kindred", join(bin, "kindred-ccm")]);
    const refused = await onPath("kindred-ccm")(["--provider", "absent"], { reject: false });
    expect(refused.stderr).toMatch(/Choose one of .*example/);
  });

  test("as kind, it answers the calls of kind's clients", async () => {
    expect((await kind(["version"])).stdout).toMatch(/^kind v0\.31\.0 kindred-/);
    expect((await kind(["get", "nodes", "-n", name])).stdout).toBe(`${name}-control-plane`);
    for (const [tool, { args, input }] of Object.entries(createCalls(name, kubeconfig)))
      expect((await kind(args, { input, reject: false })).stderr, tool).toContain("node(s) already exist");

    await cluster.engine(["tag", process.env.LAB_BUSYBOX_IMAGE, "docker.io/library/tilt:1"]);
    await kind(["load", "docker-image", "tilt:1", "--name", name]);
    expect(await cluster.runPod("echo loaded", { image: "tilt:1" })).toBe("loaded");
  });

  test("deleting leaves no container, volume or process", async () => {
    const managers = async () =>
      (await program("sh")(["-c", "cat /proc/[0-9]*/cmdline; true"])).stdout.split("kindred-ccm\0--provider")
        .length - 1;
    expect(await managers()).toBe(1);
    await kind(["delete", "cluster", "--name", name]);
    await kindred(["delete", "registry"]);
    expect(await engineContents(provider)).toEqual(before);
    expect(await managers()).toBe(0);
  });
}
