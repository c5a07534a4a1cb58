import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { parse } from "yaml";
import {
  engineContents,
  kindred,
  lines,
  NODE_IMAGE,
  testCluster,
  type TestCluster,
} from "../../src/index.ts";
import { pullsOn } from "../../src/pulls.ts";
import {
  askRegistry,
  BACKEND_PORT,
  freePort,
  pushBackend,
  startPlainRegistry,
  type PlainRegistry,
} from "../../src/registries.ts";

export interface RegistryCase {
  readonly title?: string;
  readonly provider?: string;
  /** Fields of the Cluster document. */
  readonly config?: object;
  /** Also try what takes more booting: an added node, a restart and a second cluster. */
  readonly thorough?: boolean;
}

/** The registry's life with a cluster and after it. */
export async function describeRegistry({ title = "", provider, config, thorough }: RegistryCase = {}) {
  const port = await freePort();
  const network = `registry-test-${port}`;
  const image = `localhost:${port}/app:latest`;
  const { engine, provider: engineName, env } = testCluster({ name: "none", provider });

  describe(`the registry on ${engineName} ${title}`.trim(), () => {
    let upstream: PlainRegistry;
    let cached: string;
    let cluster: TestCluster;
    let hidden: PlainRegistry;
    let exists = false;

    const clusterNamed = (name: string, registryPort = port) =>
      testCluster({
        name,
        provider,
        config,
        args: [`--registry=${registryPort}`],
        extensions: {
          network: { name: network },
          registry: { mirrors: [upstream, hidden].map(({ name }) => `http://${name}:5000`) },
        },
      });
    const pull = (image: string, role = "control-plane") =>
      pullsOn(cluster).succeeds({ image, node: `${cluster.name}-${role}` });

    const cacheOf = ({ name }: PlainRegistry) => [
      "--quiet",
      "--filter",
      `label=io.kindred.registry.host=${name}:5000`,
    ];

    beforeAll(async () => {
      await engine(["network", "create", network]);
      upstream = await startPlainRegistry(engineName, network);
      hidden = await startPlainRegistry(engineName, network);
      await pushBackend(engineName, [`localhost:${upstream.port}/cached:latest`]);
      cached = `${upstream.name}:5000/cached:latest`;
      cluster = clusterNamed("registry");
    });

    beforeEach(async () => {
      if (exists) return;
      await cluster.create();
      await pushBackend(engineName, [image]);
      exists = true;
    });

    afterAll(async () => {
      await cluster.delete();
      await kindred(["delete", "registry", "--port", String(port)], { env });
      // Deleting every cache could take some of the user's own.
      for (const plain of [upstream, hidden]) {
        for (const id of lines(await engine(["ps", "--all", ...cacheOf(plain)])))
          await engine(["rm", "--force", id]);
        for (const name of lines(await engine(["volume", "ls", ...cacheOf(plain)])))
          await engine(["volume", "rm", name]);
        await plain[Symbol.asyncDispose]();
      }
      await engine(["network", "rm", network]);
    });

    test("a port that the user's own registry holds is refused by name", async () => {
      const before = await engineContents(engineName);
      await expect(clusterNamed("refused", upstream.port).create()).rejects.toThrow(
        `in use by the container "${upstream.name}"`,
      );
      expect(await engineContents(engineName)).toEqual(before);
    });

    test("an image pushed to localhost is pulled under that name", async () => {
      const pod = await pull(image);
      expect(await pullsOn(cluster).ask(pod, BACKEND_PORT)).toBe(pod.metadata.name);
    });

    test("it is advertised in local-registry-hosting", async () => {
      const { data } = await cluster.get<{ data: Record<string, string> }>(
        "configmap",
        "local-registry-hosting",
        "--namespace",
        "kube-public",
      );
      expect(parse(data["localRegistryHosting.v1"] ?? "")).toEqual({ host: `localhost:${port}` });
    });

    test("it is no node, and listens only on loopback", async () => {
      expect(lines(await cluster.kindred(["get", "nodes"]))).toEqual([`${cluster.name}-control-plane`]);
      const [id = ""] = lines(
        await engine(["ps", "--quiet", "--filter", `label=io.kindred.registry.host=localhost:${port}`]),
      );
      expect(lines(await engine(["port", id]))).toEqual([`5000/tcp -> 127.0.0.1:${port}`]);
    });

    test("a cache serves what it has seen, once its upstream is gone", async () => {
      await pull(cached);
      await upstream.signalServer("KILL");
      await expect(askRegistry(upstream.port, "")).rejects.toThrow();
      expect((await pull(cached)).status.phase).toBe("Running");
    });

    test("a node pulls by itself when a cache's upstream is silent for the cache alone", async () => {
      await pushBackend(engineName, [`localhost:${hidden.port}/direct:latest`]);
      const [cache = ""] = lines(await engine(["ps", ...cacheOf(hidden)]));
      const rules =
        "add table inet t; add chain inet t out { type filter hook output priority 0; }; " +
        "add rule inet t out oifname eth0 tcp dport 5000 drop";
      await engine([
        "run",
        "--rm",
        `--network=container:${cache}`,
        "--cap-add=NET_ADMIN",
        "--entrypoint=nft",
        NODE_IMAGE,
        rules,
      ]);
      expect((await pull(`${hidden.name}:5000/direct:latest`)).status.containerStatuses).toHaveLength(1);
      expect((await engine(["logs", cache])).stdout).toContain("is silent");
    });

    if (thorough) {
      test("a node that is added later pulls from it", async () => {
        await cluster.kindred(["create", "node"]);
        expect((await pull(image, "worker")).status.phase).toBe("Running");
      });

      test("starting the cluster brings a removed registry back", async () => {
        await cluster.kindred(["stop", "cluster"]);
        await kindred(["delete", "registry", "--port", String(port), "--keep-data"], { env });
        await cluster.kindred(["start", "cluster", "--ready"]);
        expect((await pull(image)).status.phase).toBe("Running");
      });

      test("the next cluster pulls what was pushed for the last", async () => {
        await cluster.delete();
        cluster = clusterNamed("registry-next");
        await cluster.create();
        expect((await pull(image)).status.phase).toBe("Running");
      });
    }

    test("its images outlive the cluster, until delete registry", async () => {
      exists = false;
      await cluster.delete();
      expect(JSON.parse((await askRegistry(port, "app/tags/list")).body).tags).toEqual(["latest"]);
      const { stderr } = await kindred(["delete", "registry", "--port", String(port)], { env });
      expect(stderr).toContain(`Deleted registries: ["localhost:${port}"]`);
      expect(JSON.stringify(await engineContents(engineName))).not.toContain(`kindred-registry-${port}`);
    });
  });
}
