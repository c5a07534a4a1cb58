import { expect, test } from "vitest";
import { kubeletReported, podsReported, releaseDeadLeases } from "../../../src/kernel/power/waits.ts";

const [BEFORE, START, AFTER] = [
  "2030-01-01T10:00:04Z",
  "2030-01-01T10:00:05.700000001Z",
  "2030-01-01T10:00:09Z",
];
const boot = { name: "dev-control-plane", container: { startedAt: START } };
const answering = (reply: unknown) => ({ request: async () => reply, apply: async () => undefined });
const { signal } = new AbortController();

test("a Ready condition counts only if it was reported since the node started", async () => {
  const reported = (lastHeartbeatTime: string) =>
    kubeletReported(
      answering({ status: { conditions: [{ type: "Ready", lastHeartbeatTime }] } }),
      boot,
    )(signal);
  expect(await reported(BEFORE)).toBe("node dev-control-plane to report");
  expect(await reported("2030-01-01T10:00:05Z")).toBeUndefined();
  expect(await reported(AFTER)).toBeUndefined();
});

test("waits for pods that claim a container from before the start, but not for a user's broken pod", async () => {
  const pending = (metadata: object, state: object) =>
    podsReported(
      answering({
        metadata: { name: "node" },
        items: [{ metadata, status: { containerStatuses: [{ state }] } }],
      }),
      boot,
    )(signal);
  const app = { namespace: "default", name: "app" };
  const scheduler = { namespace: "kube-system", name: "scheduler", labels: { component: "kube-scheduler" } };
  expect(await pending(app, { running: { startedAt: BEFORE } })).toBe("pod default/app to restart");
  expect(await pending(app, { running: { startedAt: AFTER } })).toBeUndefined();
  expect(await pending(app, { waiting: {} })).toBeUndefined();
  expect(await pending(scheduler, { waiting: {} })).toBe("pod kube-system/scheduler to restart");
});

test("releases only leases that no running control plane can hold", async () => {
  const remaining = async (controlPlanes) => {
    const leases = new Map([
      ["kube-controller-manager", BEFORE],
      ["kube-scheduler", AFTER],
    ]);
    const request = async ({ method, path }) => {
      const name = path.split("/").at(-1);
      return method === "DELETE"
        ? leases.delete(name)
        : { metadata: {}, spec: { renewTime: leases.get(name) } };
    };
    await releaseDeadLeases({ request }, controlPlanes, {});
    return [...leases.keys()];
  };
  const survivor = { name: "dev-control-plane2", container: { startedAt: "2030-01-01T09:00:00Z" } };
  expect(await remaining([boot])).toEqual(["kube-scheduler"]);
  expect(await remaining([boot, survivor])).toEqual(["kube-controller-manager", "kube-scheduler"]);
});
