import { once } from "node:events";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { BUSYBOX_IMAGE, eventually, inLab, KINDRED_BIN, lines, RESOLVE_KUBERNETES } from "../../src/index.ts";
import { inKeeper, inNode, sleeper, startKeeper, unnamed } from "../../src/cluster-checks.ts";
import { everyNode, everyObject, expectSameObjects, libraryFor } from "./cluster-state.ts";

export const object = (apiVersion, kind, name, rest = {}) => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name, ...rest.metadata },
});

export const definition = (plural, kind) =>
  object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `${plural}.rewind.test`, {
    spec: {
      group: "rewind.test",
      scope: "Namespaced",
      names: { plural, kind },
      versions: [
        {
          name: "v1",
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
        },
      ],
    },
  });

/** It refuses every write but those to webhooks, and to the leases that keep the controllers alive. */
export const DEAD_WEBHOOK = object(
  "admissionregistration.k8s.io/v1",
  "ValidatingWebhookConfiguration",
  "dead",
  {
    webhooks: [
      {
        name: "dead.rewind.test",
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        failurePolicy: "Fail",
        clientConfig: { service: { namespace: "default", name: "nobody" } },
        rules: [
          {
            apiGroups: [
              "",
              "apps",
              "batch",
              "rewind.test",
              "apiextensions.k8s.io",
              "rbac.authorization.k8s.io",
            ],
            apiVersions: ["*"],
            operations: ["*"],
            resources: ["*/*"],
          },
        ],
      },
    ],
  },
);

/** It ignores SIGTERM, and so would hold its port for its whole grace period. */
export const stubbornPod = (name, hostPort, metadata) =>
  object("v1", "Pod", name, {
    metadata,
    spec: {
      tolerations: [{ operator: "Exists" }],
      terminationGracePeriodSeconds: 600,
      containers: [
        {
          name: "main",
          image: BUSYBOX_IMAGE,
          command: ["sleep", "1d"],
          ports: [{ containerPort: 80, hostPort }],
        },
      ],
    },
  });

export const nodePortService = (name, metadata) =>
  object("v1", "Service", name, {
    metadata,
    spec: { type: "NodePort", clusterIP: "10.96.7.7", ports: [{ port: 80, nodePort: 30_777 }] },
  });

/** What a rewind promises, on any cluster. It leaves the checkpoint "base". */
export function rewindTests(cluster) {
  let handle, api, objects, nodes;
  const rewind = (...args) => cluster.kindred(["rewind", "cluster", "--verbosity=1", ...args]);
  const expectAsAtCheckpoint = async ({ stderr }) => {
    expectSameObjects(await everyObject(api), objects, stderr);
    expect(await everyNode(handle), stderr).toEqual(nodes);
  };
  const containerOf = async (app) => {
    const { items } = await api.request({ path: `/api/v1/pods?labelSelector=app%3D${app}` });
    return items.map(({ status }) => status.containerStatuses[0].containerID).join();
  };

  beforeAll(async () => {
    handle = libraryFor(cluster);
    api = await handle.api();
    await cluster.apply(
      object("v1", "ConfigMap", "settings", { data: { colour: "red" } }),
      sleeper("steady"),
      sleeper("web"),
    );
    await startKeeper(cluster);
    await inKeeper(cluster, "echo first >/data/file; mkdir -m 700 /data/sub; ln -s file /data/link");
    await cluster.kindred(["create", "checkpoint", "base"]);
    [objects, nodes] = await Promise.all([everyObject(api), everyNode(handle)]);
  });

  test("a rewind undoes changes of every kind, whatever finalizers and webhooks say", async ({
    onTestFinished,
  }) => {
    const [steady, keeper] = await Promise.all(["steady", "keeper"].map(containerOf));
    const watch = execa("kubectl", ["get", "configmaps", "--watch-only", "--output-watch-events"], {
      env: cluster.env,
      reject: false,
    });
    onTestFinished(() => void watch.kill());
    let watched = "";
    watch.stdout.on("data", (text) => (watched += text));

    const metadata = { namespace: "made-since" };
    const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } };
    const holder = stubbornPod("holder", 8123, metadata);
    holder.spec.volumes = [{ name: "data", persistentVolumeClaim: { claimName: "new" } }];
    await api.apply([
      object("v1", "Namespace", "made-since"),
      object("v1", "PersistentVolumeClaim", "new", { metadata, spec: claim }),
      nodePortService("ports", metadata),
      definition("widgets", "Widget"),
      object("rewind.test/v1", "Widget", "stuck", {
        metadata: { ...metadata, finalizers: ["rewind.test/never"] },
      }),
    ]);
    await eventually(() => api.apply([holder]));
    await cluster.kubectl([
      "wait",
      "--for=condition=Ready",
      "pod/holder",
      "--namespace=made-since",
      "--timeout=2m",
    ]);
    await inKeeper(cluster, "echo second >/data/file; rm -r /data/sub; touch /data/.new");
    await cluster.kubectl([
      "delete",
      "--wait=false",
      "namespace/made-since",
      "deployment/web",
      "configmap/settings",
    ]);
    const node = `${cluster.name}-control-plane`;
    const spec = { unschedulable: true, taints: [{ key: "new", effect: "NoSchedule" }] };
    await api.request({
      method: "PATCH",
      path: `/api/v1/nodes/${node}`,
      body: { metadata: { labels: { new: "" } }, spec },
    });
    await api.apply([DEAD_WEBHOOK]);
    await eventually(() =>
      expect(
        api.request({
          method: "POST",
          path: "/api/v1/namespaces/default/secrets",
          body: object("v1", "Secret", "refused"),
        }),
      ).rejects.toThrow("dead.rewind.test"),
    );

    await expectAsAtCheckpoint(await rewind());
    expect(await containerOf("steady")).toBe(steady);
    expect(await containerOf("keeper")).not.toBe(keeper);
    expect(await inKeeper(cluster, "cat /data/link")).toBe("first");
    expect(watched).toMatch(/DELETED +settings[^]*ADDED +settings/);
    expect(watch.exitCode).toBe(null);

    // The address and both ports are free at once.
    await api.apply([nodePortService("again"), stubbornPod("again", 8123)]);
    expect(await cluster.runPod(RESOLVE_KUBERNETES)).toContain("10.96.0.1");
    await cluster.kubectl(["wait", "--for=condition=Ready", "pod/again", "--timeout=1m"]);
  });

  return { rewind, expectAsAtCheckpoint, containerOf };
}

/** The commands around a rewind. */
export function checkpointTests(cluster, { rewind, containerOf, expectAsAtCheckpoint }) {
  const refusal = async (...args) => {
    const { exitCode, stderr } = await cluster.kindred(args, { reject: false });
    expect(exitCode).toBe(1);
    return stderr;
  };

  test("a killed rewind is finished by the next", async () => {
    await cluster.kubectl(["delete", "--wait=false", "deployment/web"]);
    await inKeeper(cluster, "echo third >/data/file");
    const args = [KINDRED_BIN, "rewind", "cluster", "--name", cluster.name, "--verbosity=1"];
    const killed = execa(process.execPath, args, { env: cluster.env, reject: false });
    // It says this once it has written to etcd, and before it has touched the nodes.
    for (let said = ""; !said.includes("Rewound");) said += (await once(killed.stderr, "data"))[0];
    killed.kill("SIGKILL");
    expect((await killed).signal).toBe("SIGKILL");
    const status = async () => (await cluster.kindred(["status"], { reject: false })).stdout;
    expect(await status()).toContain('A rewind to checkpoint "base" has not finished');
    await expectAsAtCheckpoint(await rewind("--to", "base"));
    expect(await status()).not.toContain("rewind");
  });

  test("a rewind outlasts a restart of containerd", async () => {
    await cluster.apply(stubbornPod("extra", 8123));
    await cluster.kubectl(["wait", "--for=condition=Ready", "pod/extra", "--timeout=1m"]);
    await inNode(
      cluster,
      "control-plane",
      "systemctl stop containerd; systemd-run sh -c 'sleep 3; systemctl start containerd'",
    );
    await expectAsAtCheckpoint(await rewind());
  });

  test("there can be several checkpoints, and the latest is the default", async () => {
    const colour = async () => (await cluster.get("configmap", "settings")).data.colour;
    await cluster.apply(object("v1", "ConfigMap", "settings", { data: { colour: "blue" } }));
    await cluster.kindred(["create", "checkpoint", "a-later", "--wait=0s"]);
    const listed = lines(await cluster.kindred(["get", "checkpoints"]));
    expect(listed.map((line) => line.split(" ")[0])).toEqual(["NAME", "base", "a-later"]);
    await rewind("--to=base");
    expect(await colour()).toBe("red");
    const steady = await containerOf("steady");
    await rewind("--restart=default");
    expect(await colour()).toBe("blue");
    expect(await containerOf("steady")).not.toBe(steady);

    await cluster.kindred(["delete", "checkpoint", "a-later"]);
    expect(
      await inNode(cluster, "control-plane", "cd /var/lib/kindred; stat -c '%U %a' .; ls checkpoint-data"),
    ).toBe("root 700\nbase");
  });

  test("mistakes are refused with their cause", async () => {
    expect(await refusal("create", "checkpoint", "base")).toContain('already has a checkpoint "base"');
    expect(await refusal("create", "checkpoint", "../x")).toContain("cannot be a checkpoint's name");
    expect(await refusal("rewind", "cluster", "--to=bsae")).toContain("Its checkpoints are: base.");
    expect(await refusal("rewind", "cluster", "base")).toContain("use --to base");
    // Outside the lab, a rewind with no name could find the user's own cluster "kind".
    if (inLab)
      expect((await unnamed(cluster, ["rewind", "cluster"])).stderr).toContain(
        `with --name ${cluster.name} or`,
      );
    expect(await refusal("create", "checkpoint", "x", "--restart=defualt")).toContain(
      'did you mean "default"?',
    );
    expect(await refusal("rewind", "cluster", "--restart=defualt")).toContain('did you mean "default"?');
  });
}
