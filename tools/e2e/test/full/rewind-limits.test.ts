// Rewinds of clusters that are busy, broken or large.
import { randomBytes, randomUUID } from "node:crypto";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { eventually, inLab, useCluster } from "../../src/index.ts";
import { expectNewDeploymentAvailable } from "../../src/cluster-checks.ts";
import { isAlive, managerPid, playground } from "../../src/load-balancers.ts";
import { ask } from "../../src/traffic.ts";
import { libraryFor } from "../suites/cluster-state.ts";
import { pod } from "../suites/rewind-contents.ts";
import { object } from "../suites/rewind.ts";

const PKI = "/etc/kubernetes/pki/etcd";
const CURL = `curl -sSf --noproxy '*' --cacert ${PKI}/ca.crt --cert ${PKI}/healthcheck-client.crt --key ${PKI}/healthcheck-client.key`;
const BULK = "/api/v1/namespaces/bulk";

describe.runIf(inLab)("on podman (lab only)", () => {
  const cluster = useCluster({
    name: "limits",
    provider: "podman",
    extensions: { network: { name: "limits" } },
    args: ["--cloud-provider"],
  });
  let handle, api;
  beforeAll(async () => {
    handle = libraryFor(cluster);
    api = await handle.api();
    await handle.checkpoint("empty");
  });

  beforeEach(() => handle.rewind({ to: "empty" }));

  test(
    "a checkpoint fails for a pod that is not Ready, but not for a CronJob or pods that are Pending for good",
    { timeout: 600_000 },
    async () => {
      const [cannotRun, tick] = [pod("too-big"), pod("tick", { command: ["false"] })];
      cannotRun.spec.nodeSelector = { no: "node" };
      const jobTemplate = { spec: { template: { spec: { ...tick.spec, restartPolicy: "OnFailure" } } } };
      await cluster.apply(
        cannotRun,
        pod("no-image", { image: "localhost/none:1", imagePullPolicy: "Never" }),
        pod("bad-name", { image: "Not A Name" }),
        pod("no-secret", { envFrom: [{ secretRef: { name: "later" } }] }),
        pod("no-volume", {}, [{ name: "later", secret: { secretName: "later" } }]),
        object("batch/v1", "CronJob", "tick", { spec: { schedule: "* * * * *", jobTemplate } }),
        pod("unready", { readinessProbe: { exec: { command: ["false"] } } }),
      );
      await cluster.kubectl(["create", "job", "tick-29000000", "--from=cronjob/tick"]);
      await expect(handle.checkpoint("busy", { waitMs: 2000 })).rejects.toThrow("did not come to rest");
      await cluster.kubectl(["delete", "pod/unready"]);
      await handle.checkpoint("busy");
      await cluster.apply(object("v1", "Secret", "later"));
      await cluster.kubectl([
        "wait",
        "--for=condition=Ready",
        "--timeout=3m",
        "pod/no-secret",
        "pod/no-volume",
      ]);
      await handle.rewind();
      for (const name of ["no-secret", "no-volume"])
        expect(await cluster.get("pod", name), name).toMatchObject({ status: { phase: "Pending" } });
      await handle.rewind({ to: "busy" });
      expect(await cluster.get("pod", "too-big")).toMatchObject({ status: { phase: "Pending" } });
      await handle.rewind({ to: "empty" });
    },
  );

  test("a Deployment that is scaled down while its pod is put back", async () => {
    await expectNewDeploymentAvailable(cluster, "late");
    await handle.checkpoint("deployed");
    const pods = async () => (await cluster.kubectl(["get", "pods", "--output=name"])).stdout;
    const before = await pods();
    await cluster.kubectl(["delete", "pods", "--all"]);

    const path = "/apis/apps/v1/namespaces/default/deployments/late";
    let scaling;
    const onEvent = ({ message }) => {
      if (!message?.startsWith("Rewound")) return;
      scaling ??= api.request({ method: "PATCH", path, body: { spec: { replicas: 0 } } });
    };
    await handle.rewind({ onEvent });
    expect(await scaling).toMatchObject({ spec: { replicas: 0 } });
    expect(await api.request({ path })).toMatchObject({ spec: { replicas: 1 } });
    expect(await pods()).toBe(before);
  });

  test("a balancer comes back without its manager, and a pod gets a ConfigMap that was made immutable", async () => {
    const flags = (word, rest) => object("v1", "ConfigMap", "flags", { data: { word }, ...rest });
    const read = async () => (await cluster.kubectl(["exec", "reader", "--", "cat", "/flags/word"])).stdout;
    await cluster.apply(flags("first"), pod("reader", {}, [{ name: "flags", configMap: { name: "flags" } }]));
    const shop = await playground(cluster, "shop");
    const host = await shop.serve(`${cluster.name}-control-plane`);
    await handle.checkpoint("served");

    await cluster.apply(flags("later", { immutable: true }));
    await eventually(async () => {
      await cluster.kubectl(["annotate", "pod/reader", `look=${Date.now()}`, "--overwrite"]);
      expect(await read()).toBe("later");
    });
    await shop.removeService();
    await eventually(async () => expect(await shop.containers()).toEqual([]));
    const manager = await managerPid(cluster);
    process.kill(manager, "SIGKILL");
    await eventually(async () => expect(await isAlive(manager)).toBe(false));

    await cluster.kindred(["rewind", "cluster"]);
    expect(await read()).toBe("first");
    await eventually(() => ask({ host }));
  });

  test(
    "20,000 objects, 5,000 pods and 50 MB of large objects go and come back",
    { timeout: 1_800_000 },
    async () => {
      const [node] = await handle.internalNodes();
      // Each line of the input is one request.
      const etcd = (method, requests) =>
        node.run({
          argv: [
            "split",
            "--lines=1",
            `--filter=${CURL} --data-binary @- https://localhost:2379/v3/kv/${method}`,
          ],
          stdin: requests.map((request) => `${JSON.stringify(request)}\n`).join(""),
        });
      /** The API server would take minutes over this many, so it makes one, which is copied in etcd. */
      async function multiply(resource, body, count) {
        const create = () => api.request({ method: "POST", path: `${BULK}/${resource}`, body });
        const { name, uid } = (await eventually(create)).metadata;
        const keyOf = (name) => btoa(`/registry/${resource}/bulk/${name}`);
        const stored = atob(JSON.parse(await etcd("range", [{ key: keyOf(name) }])).kvs[0].value);
        const puts = Array.from({ length: count - 1 }, (_, index) => {
          const copy = `n${String(index + 1).padStart(5, "0")}`;
          const value = btoa(stored.replace(name, copy).replace(uid, randomUUID()));
          return { request_put: { key: keyOf(copy), value } };
        });
        const batches = Array.from({ length: Math.ceil(puts.length / 128) }, () => ({
          success: puts.splice(0, 128),
        }));
        await etcd("txn", batches);
      }
      const count = async (resource) => {
        const { items, metadata } = await api.request({ path: `${BULK}/${resource}?limit=1` });
        return items.length + (metadata.remainingItemCount ?? 0);
      };
      const counts = () => Promise.all(["configmaps", "pods", "secrets"].map(count));

      await api.apply([object("v1", "Namespace", "bulk")]);
      const spec = {
        schedulerName: "none",
        automountServiceAccountToken: false,
        containers: [{ name: "c", image: "none" }],
      };
      await multiply("configmaps", { metadata: { name: "n00000" }, data: { word: "first" } }, 20_000);
      await multiply("pods", { metadata: { name: "n00000" }, spec }, 5000);
      const data = { large: randomBytes(900_000).toString("base64") };
      for (let index = 0; index < 56; index++)
        await api.request({
          method: "POST",
          path: `${BULK}/secrets`,
          body: { metadata: { name: `s${index}` }, data },
        });

      await cluster.kindred(["create", "checkpoint", "large"]);
      await cluster.kindred(["rewind", "cluster", "--to=empty"]);
      expect(await counts()).toEqual([0, 0, 0]);
      await cluster.kindred(["rewind", "cluster", "--to=large"]);
      // One more ConfigMap holds the cluster's CA.
      expect(await counts()).toEqual([20_001, 5000, 56]);
      expect((await api.request({ path: `${BULK}/secrets/s55` })).data.large === data.large).toBe(true);
    },
  );
});
