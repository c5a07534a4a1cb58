import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { expectHealthyEtcd, namesOf } from "../../src/cluster-checks.ts";
import { startDatabase } from "../../src/databases.ts";
import { useCluster } from "../../src/index.ts";
import {
  componentVersions,
  expectVersion,
  kubeletVersions,
  LONG,
  NEW,
  OLD,
  placeOf,
  PREVIOUS_IMAGE,
  UPGRADE,
} from "../suites/upgrade.ts";

const CONTROL_PLANES = ["control-plane", "control-plane2", "control-plane3"];
/** A request that a stopping server cuts off is sent again at once, as client-go does. Any more is an outage. */
const TRIES = 3;

const cluster = useCluster({
  name: "rolling",
  image: PREVIOUS_IMAGE,
  args: ["--control-planes", "3", "--workers", "1"],
});

/** Creates ConfigMaps over connections that it keeps, until it is stopped. */
function startWriter() {
  const { clusters, users } = parse(readFileSync(cluster.kubeconfig, "utf8"));
  const [{ server, ...trust }, user] = [clusters[0].cluster, users[0].user];
  const [ca, cert, key] = [
    trust["certificate-authority-data"],
    user["client-certificate-data"],
    user["client-key-data"],
  ].map((text) => Buffer.from(text, "base64"));
  const options = {
    method: "POST",
    agent: new Agent({ ca, cert, key, keepAlive: true }),
    headers: { "content-type": "application/json" },
  };
  const create = (name) =>
    new Promise((resolve) => {
      request(`${server}/api/v1/namespaces/default/configmaps`, options, (reply) =>
        resolve(reply.resume().statusCode),
      )
        .on("error", (error) => resolve(error.message))
        .end(JSON.stringify({ metadata: { name } }));
    });

  const [acknowledged, outages] = [[], []];
  const began = Date.now();
  let isStopped = false;
  const writing = (async () => {
    for (let count = 0; !isStopped; count++, await sleep(250)) {
      const [name, answers] = [`write-${count}`, []];
      // 409 says that an earlier try was written after all.
      const isWritten = () => [201, 409].includes(answers.at(-1));
      while (!isWritten() && answers.length < TRIES) answers.push(await create(name));
      if (isWritten()) acknowledged.push(name);
      else outages.push({ second: Math.round((Date.now() - began) / 1000), answers });
    }
  })();
  return async () => {
    isStopped = true;
    await writing;
    options.agent.destroy();
    return { acknowledged, outages };
  };
}

test(
  "the control planes and then the worker are upgraded, while the API takes every write",
  LONG,
  async () => {
    const database = await startDatabase(cluster, "rolling-worker");
    await database.run("printf kept >/data/row");
    const place = await placeOf(cluster, [...CONTROL_PLANES, "worker"]);
    const stopWriter = startWriter();

    const { stderr } = await cluster.kindred([...UPGRADE, "--control-plane-only"]);
    expect(Object.values(await kubeletVersions(cluster))).toEqual([NEW, NEW, NEW, OLD]);
    expect(await componentVersions(cluster, /\/kube-proxy/)).toEqual([OLD]);
    await cluster.kindred(UPGRADE);

    const { acknowledged, outages } = await stopWriter();
    expect.soft(outages, stderr).toEqual([]);
    expect(acknowledged.length).toBeGreaterThan(50);
    expect(await namesOf(cluster, "configmaps")).toEqual(expect.arrayContaining(acknowledged));
    await expectVersion(cluster, NEW);
    await expectHealthyEtcd(cluster, CONTROL_PLANES);
    expect(await componentVersions(cluster, /\/etcd:/)).toHaveLength(1);
    expect(await database.run("cat /data/row")).toBe("kept");
    expect(await placeOf(cluster, [...CONTROL_PLANES, "worker"])).toEqual(place);
  },
);
