// Every changing operation, with a mishap at each of its provider calls in turn.
import { writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { setImmediate as tick } from "node:timers/promises";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { KindredError } from "../../../src/index.ts";
import { NEXT_IMAGE, withChanges } from "../../world/changes.ts";
import { DATA, IMAGE } from "../../world/nodes.ts";
import { keepPartitionRecords } from "../../world/partitions.ts";
import { prune, withSavedFiles } from "../../world/prune.ts";
import { failureOf, intercepted, NODE, world } from "../../world/world.ts";

// Neither fresh RSA keys nor pauses between polls matter here, and there are about a thousand runs.
vi.mock("node:crypto", async (original) => ({
  ...(await original()),
  generateKeyPair: (_type, _options, done) => done(null, { privateKey: "", publicKey: "" }),
}));
vi.mock("node:timers/promises", async (original) => {
  const timers = await original();
  return { ...timers, setTimeout: (ms, ...rest) => timers.setTimeout(ms < 500 ? 1 : ms, ...rest) };
});
vi.mock("../../../src/kernel/images/send-images.ts", () => ({
  sendImages: (work, [node]) => node.run({ argv: ["ctr", "import"] }, work),
}));
vi.mock("../../../src/kernel/images/send-archive.ts", () => ({
  sendArchive: (work, [node]) => node.run({ argv: ["ctr", "import"] }, work),
}));
vi.mock("../../../src/features/checkpoints/etcd/client.ts", async () => {
  const { memoryEtcd } = await import("../../world/etcd.ts");
  return { connectEtcd: async () => memoryEtcd() };
});
vi.mock(
  "../../../src/kernel/kubernetes/session.ts",
  async () => (await import("../../world/etcd.ts")).promptSessions,
);

// No mishap here cuts the power, so no file needs to reach the disk.
beforeAll(async () => {
  const handle = await open(new URL(import.meta.url));
  vi.spyOn(Object.getPrototypeOf(handle), "sync").mockResolvedValue(undefined);
  await handle.close();
});

const OWN_NETWORK = { extensions: { network: { name: "own" } } };
const PORT = { hostPort: 8080, nodePort: 30080 };
const existing = (options) => async (made) => {
  await made.create({ ...OWN_NETWORK, ...options });
  made.provider.container(NODE).writeFile(DATA, "kept");
};
const then = (first, next) => (made) => first(made).then(() => next(made));

/** A mishap at one of these leaves what one at the next call does. */
const READS = /\.(inspect|list|copyOut|logs)$/;

/**
 * `given` sets the scene and `run` operates. `nodes` lists the outcomes that are right once it has succeeded.
 * `ifDone` is the code that a repeat gives if the first call had got to its end. A long operation `spares` some calls.
 */
const OPERATIONS = {
  create: {
    run: ({ create }, options) => create({ ...OWN_NETWORK, workers: 1, ...options }),
    nodes: [[NODE, "dev-worker"]],
  },
  restore: {
    given: then(existing(), ({ cluster }) => cluster.snapshot("saved").then(() => cluster.delete())),
    run: ({ restore }, options) => restore(options),
    nodes: [[NODE]],
  },
  stop: {
    given: existing(),
    run: ({ cluster }, options) => cluster.stop(options),
    nodes: [[NODE]],
    state: "stopped",
  },
  start: {
    given: then(existing(), ({ cluster, provider }) =>
      cluster.stop().then(() => provider.networks.remove("own", {})),
    ),
    run: ({ cluster }, options) => cluster.start(options),
    nodes: [[NODE]],
  },
  startPruned: {
    given: async (made) => {
      withSavedFiles(made);
      await existing()(made);
      await made.cluster.addPort(PORT);
      await made.cluster.stop();
      await prune(made, "own");
    },
    run: ({ cluster }, options) => cluster.start(options),
    nodes: [[NODE]],
    ports: [PORT],
    // It has the most calls of all, and a death leaves the most behind.
    mishaps: ["death"],
  },
  addNode: {
    given: existing({ controlPlanes: 2 }),
    run: ({ cluster }, options) => cluster.addNode({ role: "control-plane", ...options }),
    nodes: [
      [NODE, `${NODE}2`, `${NODE}3`],
      [NODE, `${NODE}2`, `${NODE}3`, `${NODE}4`],
    ],
  },
  removeNode: {
    given: existing({ controlPlanes: 2 }),
    run: ({ cluster }, options) => cluster.removeNode(`${NODE}2`, options),
    nodes: [[NODE]],
    ifDone: "NODE_NOT_FOUND",
  },
  update: {
    given: existing(),
    run: ({ cluster }, options) => cluster.update({ workers: 1, ...options }),
    nodes: [[NODE, "dev-worker"]],
    spares: READS,
  },
  stopNode: {
    given: existing({ workers: 1 }),
    run: ({ cluster }, options) => cluster.stopNode("worker", options),
    nodes: [[NODE, "dev-worker"]],
    state: "partial",
  },
  startNode: {
    given: then(existing(), ({ cluster }) => cluster.stopNode(NODE)),
    run: ({ cluster }, options) => cluster.startNode(NODE, options),
    nodes: [[NODE]],
  },
  addPort: {
    given: existing(),
    run: ({ cluster }, options) => cluster.addPort({ ...PORT, ...options }),
    nodes: [[NODE]],
    ports: [PORT],
  },
  removePort: {
    given: then(existing(), ({ cluster }) => cluster.addPort(PORT)),
    run: ({ cluster }, options) => cluster.removePort(PORT.hostPort, options),
    nodes: [[NODE]],
  },
  partition: {
    given: existing({ workers: 1 }),
    run: ({ cluster }, options) => cluster.partition(["worker"], options),
    nodes: [[NODE, "dev-worker"]],
  },
  deletePartition: {
    given: then(existing({ workers: 1 }), async ({ cluster, provider }) => {
      keepPartitionRecords(provider);
      await cluster.partition(["worker"]);
    }),
    run: ({ cluster }, options) => cluster.deletePartition(options),
    nodes: [[NODE, "dev-worker"]],
  },
  replace: {
    given: then(existing(), ({ cluster }) => cluster.addPort(PORT).then(() => cluster.snapshot("saved"))),
    run: ({ restore }, options) => restore({ replace: true, ...options }),
    nodes: [[NODE]],
    ports: [PORT],
  },
  snapshot: {
    given: existing(),
    run: ({ cluster }, options) => cluster.snapshot("saved", options),
    nodes: [[NODE]],
    ifDone: "SNAPSHOT_EXISTS",
  },
  checkpoint: {
    given: existing(),
    run: ({ cluster }, options) => cluster.checkpoint("base", options),
    nodes: [[NODE]],
    ifDone: "CHECKPOINT_EXISTS",
  },
  rewind: {
    given: then(existing(), ({ cluster }) => cluster.checkpoint("base")),
    run: ({ cluster }, options) => cluster.rewind(options),
    nodes: [[NODE]],
  },
  deleteCheckpoint: {
    given: then(existing(), ({ cluster }) => cluster.checkpoint("base")),
    run: ({ cluster }, options) => cluster.deleteCheckpoint("base", options),
    nodes: [[NODE]],
  },
  loadImages: {
    given: existing(),
    run: ({ cluster }, options) => cluster.loadImages([IMAGE], options),
    nodes: [[NODE]],
  },
  loadImageArchive: {
    given: existing(),
    run: ({ cluster }, options) => cluster.loadImageArchive(Buffer.alloc(0), options),
    nodes: [[NODE]],
  },
  deleteImages: {
    given: existing(),
    run: ({ cluster }, options) => cluster.deleteImages([IMAGE], options),
    nodes: [[NODE]],
  },
  upgrade: {
    given: async (made) => {
      withChanges(made);
      await existing()(made);
    },
    run: ({ cluster }, options) => cluster.upgrade({ image: NEXT_IMAGE.names[0], ...options }),
    nodes: [[NODE]],
    image: NEXT_IMAGE.names[0],
    mishaps: ["death"],
    spares: READS,
  },
  delete: {
    given: existing({ workers: 1 }),
    run: ({ cluster }, options) => cluster.delete(options),
    nodes: [[]],
    keepsData: false,
  },
};

const READ_ONLY = [
  "name",
  "provider",
  "nodes",
  "internalNodes",
  "config",
  "kubeconfig",
  "api",
  "exportKubeconfig",
  "exportLogs",
  "exportConfig",
  "ports",
  "partitions",
  "shell",
  "status",
  "checkpoints",
  "images",
];

test("every method of a cluster is listed here, or changes nothing in it", async () => {
  expect(
    Object.keys((await world()).cluster).filter((name) => !(name in OPERATIONS) && !READ_ONLY.includes(name)),
  ).toEqual([]);
});

const THEIR_CONTEXT = "contexts:\n- name: theirs\n  context: {cluster: theirs}\n";

async function usersThings({ provider, kubeconfig }) {
  return [
    await provider.containers.inspect(["theirs"], {}),
    await provider.networks.inspect("theirs", {}),
    await provider.volumes.list({ theirs: "" }, {}),
    kubeconfig().includes("- name: theirs\n  context: {cluster: theirs}\n"),
  ];
}

async function scene({ given }) {
  // A world points TMPDIR at its home, so each would otherwise lie inside the one before.
  vi.unstubAllEnvs();
  const made = await world({ images: [NEXT_IMAGE] });
  // A fake node cannot carry a tunnel to the API server, and would leave it to time out.
  made.beforeExec = (command) => {
    if (command.includes("/dev/tcp/localhost")) throw new KindredError("ENGINE_ERROR", "no tunnel");
  };
  const { networks, volumes, containers } = made.provider;
  await networks.create({ name: "theirs", subnets: [{ cidr: "10.7.0.0/24" }] }, {});
  await volumes.create({ name: "theirs", labels: { theirs: "yes" } }, {});
  await containers.start(
    await containers.create({ name: "theirs", image: IMAGE, network: { name: "theirs" } }, {}),
    {},
  );
  writeFileSync(made.env.KUBECONFIG, THEIR_CONTEXT);
  await given?.(made);
  return made;
}

const STREAMS = ["containers.logs", "containers.copyOut", "images.save"];
const answering = (name, promise) =>
  STREAMS.includes(name) ? { [Symbol.asyncIterator]: () => ({ next: () => promise }) } : promise;

/** Runs the operation with the mishap at the given call. Tells whether it got that far, and whether it succeeded. */
async function strike(made, { run, spares }, { mishap, target, cancel }) {
  let [calls, struck, die] = [0, undefined, undefined];
  const died = new Promise((resolve) => (die = resolve));
  const provider = intercepted(made.provider, (name, args, proceed) => {
    const isRead = spares?.test(name) || (spares && args[1]?.argv?.includes("pack-files"));
    if (isRead && (mishap !== "death" || !struck)) return proceed();
    if (calls++ === target) struck = name;
    if (mishap === "death") {
      // Its claims name a process that does not exist, as they would after a real death.
      const labels = name === "volumes.create" ? args[0].labels : {};
      for (const key of Object.keys(labels))
        if (key.endsWith(".holder")) labels[key] = labels[key].replace(/\/\d+\//, "/2147483646/");
      if (!struck) return proceed();
      die("died");
      return answering(name, new Promise(() => undefined));
    }
    if (calls - 1 !== target) return proceed();
    if (mishap === "failure")
      return answering(name, Promise.reject(new KindredError("ENGINE_ERROR", "injected")));
    cancel.abort(new Error("cancelled"));
    return proceed();
  });
  const failure = await Promise.race([
    failureOf(run(made.libraryOver(provider), { signal: cancel.signal })),
    died,
  ]);
  // Calls that the engine had already taken run to their end.
  if (failure === "died") for (let turn = 0; turn < 10; turn++) await tick();
  return { struck, failure };
}

async function expectRecovery(made, operation, failure) {
  const {
    given,
    run,
    nodes,
    ifDone,
    ports = [],
    state = "running",
    keepsData = given !== undefined,
  } = operation;
  if (failure)
    await run(made, {}).catch((error) => expect(error.code, error.stack).toBe(ifDone ?? "no error"));

  const [listed] = await made.kindred.list();
  const names =
    listed?.nodes.filter(({ role }) => role !== "external-load-balancer").map(({ name }) => name) ?? [];
  expect(nodes).toContainEqual(names);
  expect(made.kubeconfig().includes("kind-dev")).toBe(listed !== undefined);
  if (!listed) return;
  expect(listed.state).toBe(state);
  expect(made.nodeObjects()).toEqual(names);
  expect([...made.etcdMembers].sort()).toEqual(names.filter((name) => name.startsWith(NODE)));
  expect((await made.cluster.ports()).filter(({ origin }) => origin === "added")).toMatchObject(ports);
  if (operation.image) expect(made.provider.container(NODE).spec.image).toBe(operation.image);
  if (keepsData) expect(made.provider.container(NODE).readFile(DATA)).toBe("kept");
}

async function expectNothingAfterDelete(made) {
  await made.cluster.delete();
  expect(await made.containers()).toEqual(["theirs"]);
  expect((await made.provider.volumes.list({}, {})).map(({ name }) => name)).toEqual(["theirs"]);
  expect((await made.provider.networks.list({}, {})).map(({ name }) => name)).toEqual(["theirs"]);
  expect(made.kubeconfig()).not.toContain("kind-dev");
}

describe.each(Object.entries(OPERATIONS))("%s", (_, operation) => {
  test.each(operation.mishaps ?? ["failure", "cancellation", "death"])(
    "recovers from a %s at each provider call",
    { timeout: 600_000 },
    async (mishap) => {
      for (let target = 0; ; target++) {
        const made = await scene(operation);
        const before = await usersThings(made);
        const cancel = new AbortController();
        const { struck, failure } = await strike(made, operation, { mishap, target, cancel });
        if (!struck) return expect([failure, target > 4]).toEqual([undefined, true]);
        try {
          await expectRecovery(made, operation, failure);
          await expectNothingAfterDelete(made);
          expect(await usersThings(made)).toEqual(before);
        } catch (error) {
          throw new Error(
            `After a ${mishap} at call ${target}, ${struck}, which gave ${failure?.stack ?? failure}`,
            { cause: error },
          );
        } finally {
          // A dead call's polls of the API server would otherwise go on, and slow every later run.
          cancel.abort(new Error("the run is over"));
        }
      }
    },
  );
});
