import { OWNER_LABEL } from "@kindred/core";
import { CALL_LABEL, CLUSTER_LABEL } from "@kindred/core/internal";
import { pino } from "pino";
import { expect, test } from "vitest";
import { exitWithCluster } from "../src/addon/exit-with-cluster.ts";
import { SERVICE_LABEL } from "../src/balancer/labels.ts";
import { EngineWatcher } from "../src/manager/engine.ts";
import { Metrics } from "../src/telemetry/metrics.ts";

const nodeOf = (cluster, id = cluster, running = true) => ({
  id,
  name: id,
  running,
  labels: { [CLUSTER_LABEL]: cluster },
});
const helperOf = (cluster, labels = { [SERVICE_LABEL]: "default/web" }) => ({
  id: `${cluster}-helper`,
  name: `${cluster}-helper`,
  running: true,
  labels: { [OWNER_LABEL]: cluster, ...labels },
});

function watch(containers, options = {}) {
  const engine = { containers, down: false, served: new Set() };
  const provider = {
    name: "fake",
    containers: {
      list: async () => (engine.down ? Promise.reject(new Error("socket hang up")) : engine.containers),
      remove: async (id) => void (engine.containers = engine.containers.filter((found) => found.id !== id)),
    },
  };
  const serve = (cluster) => {
    engine.served.add(cluster);
    return { fault: undefined, observe() {}, stop: async () => void engine.served.delete(cluster) };
  };
  const watcher = new EngineWatcher({
    provider,
    serve,
    clusters: [],
    log: pino({ enabled: false }),
    metrics: new Metrics(),
    ...options,
  });
  const poll = async (times = 1) => {
    for (let count = 0; count < times; count++) await watcher.poll(new AbortController().signal);
  };
  return { engine, watcher, poll };
}

test("clusters are served while they run, and a stopped one keeps its balancers", async () => {
  const { engine, poll } = watch([nodeOf("a"), helperOf("a")]);
  await poll();
  expect([...engine.served]).toEqual(["a"]);
  engine.containers = [nodeOf("a", "a", false), helperOf("a"), nodeOf("b")];
  await poll(3);
  expect([...engine.served]).toEqual(["b"]);
  expect(engine.containers).toHaveLength(3);
});

test("a listing that fails tears nothing down, and shows in readiness", async () => {
  const { engine, watcher, poll } = watch([nodeOf("a"), helperOf("a")]);
  await poll();
  engine.down = true;
  await poll(5);
  expect([...engine.served]).toEqual(["a"]);
  expect(engine.containers).toHaveLength(2);
  expect(watcher.faults()).toEqual(["fake: socket hang up"]);
  engine.down = false;
  await poll();
  expect(watcher.faults()).toEqual([]);
});

test("balancers of a cluster that is gone are removed on the second listing, and other helpers never", async () => {
  const { engine, poll } = watch([helperOf("a"), helperOf("b", {})]);
  await poll();
  expect(engine.containers).toHaveLength(2);
  await poll();
  expect(engine.containers.map(({ name }) => name)).toEqual(["b-helper"]);
});

test("clusters that were not named are not touched", async () => {
  const { engine, poll } = watch([nodeOf("a"), nodeOf("b"), helperOf("c")], { clusters: ["a"] });
  await poll(3);
  expect([...engine.served]).toEqual(["a"]);
  expect(engine.containers).toHaveLength(3);
});

test.each([
  ["stops", [nodeOf("a", "first", false)], false],
  ["gains a node", [nodeOf("a", "first"), nodeOf("a", "second")], false],
  ["is deleted", [helperOf("a")], true],
  ["is replaced by a namesake", [nodeOf("a", "second")], true],
])("whether a detached manager exits when its cluster %s", async (_, after, exits) => {
  let stopped = false;
  const { onListing } = exitWithCluster("unused", () => (stopped = true));
  const { engine, poll } = watch([nodeOf("a", "first"), helperOf("a")], { clusters: ["a"], onListing });
  await poll();
  engine.containers = after;
  await poll(3);
  expect(stopped).toBe(exits);
});

test("a detached manager and its balancers outlast the remaking of the only node", async () => {
  let stopped = false;
  const { onListing } = exitWithCluster("unused", () => (stopped = true));
  const node = (id, name, running) => ({
    id,
    name,
    running,
    labels: { [CLUSTER_LABEL]: "a", [CALL_LABEL]: "1" },
  });
  const { engine, poll } = watch([node("old", "node", true), helperOf("a")], { clusters: ["a"], onListing });
  for (const next of [node("old", "node.replaced", false), node("new", "node", true)]) {
    await poll(3);
    engine.containers = [next, ...engine.containers.slice(1)];
  }
  await poll(3);
  expect([stopped, engine.containers.length]).toEqual([false, 2]);
});
