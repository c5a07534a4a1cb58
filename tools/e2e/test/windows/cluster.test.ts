// For LAB_HOST=windows with LAB_EXTRAS=1, where docker.exe is on PATH and the engine is on its named pipe.
import { expect, test } from "vitest";
import { engineContents, eventually, NODE_IMAGE, program, testCluster } from "../../src/index.ts";
import { buildNote, readNote } from "../../src/images.ts";
import { serve } from "../../src/web-server.ts";

const cluster = testCluster({ name: "windows" });
const kindred = (...args: string[]) =>
  program("kindred")([...args, "--name", cluster.name], { env: cluster.env });

test(
  "the packed build creates, loads, serves a LoadBalancer, rewinds and deletes",
  { timeout: 900_000 },
  async () => {
    console.log(
      (await kindred("create", "cluster", "--image", NODE_IMAGE, "--cloud-provider", "--ready")).stderr,
    );

    await buildNote(cluster.engine, "note:windows", "loaded");
    await kindred("load", "docker-image", "note:windows");
    expect(await readNote(cluster, "note:windows", "control-plane")).toBe("loaded");

    await serve(cluster, { text: "served" });
    await cluster.kubectl(["patch", "service", "web", "--patch", '{"spec":{"type":"LoadBalancer"}}']);
    const fetchPage = async () => {
      const { status } = await cluster.get("service", "web");
      return (
        await program("curl")(["--fail", "--max-time", "3", `http://${status.loadBalancer.ingress[0].ip}`])
      ).stdout;
    };
    expect(await eventually(fetchPage)).toBe("served");

    await kindred("create", "checkpoint", "served");
    await cluster.kubectl(["create", "configmap", "later"]);
    await kindred("rewind", "cluster");
    expect((await cluster.kubectl(["get", "configmap", "later", "--ignore-not-found"])).stdout).toBe("");
    expect(await eventually(fetchPage)).toBe("served");

    await kindred("delete", "cluster");
    expect(await engineContents("docker")).toMatchObject({ containers: [], volumes: [] });
    expect((await cluster.kubectl(["config", "get-contexts", "--output=name"])).stdout).toBe("");
  },
);
