import { randomBytes } from "node:crypto";
import { ApiError, DEFAULT_NAMESPACE, type Api } from "./api.ts";
import { fromLab } from "./programs.ts";
import { until } from "./time.ts";

const PODS = `${DEFAULT_NAMESPACE}/pods`;

// A lost query costs half a second, not the resolver's five. busybox's nslookup needs the full name.
const RESOLVE = `
until timeout 0.5 nslookup -type=a kubernetes.default.svc.cluster.local 2>&1 | grep -q '^Name:'; do
  sleep 0.1
done
echo resolved`;

/** Submits a pod as soon as the API accepts it. It has the label `app=NAME`, and an image that nodes hold. */
export async function submitPod(api: Api, name: string, script: string): Promise<void> {
  const container = { name: "main", image: fromLab("LAB_BUSYBOX_IMAGE"), command: ["sh", "-c", script] };
  const pod = {
    metadata: { name, labels: { app: name } },
    spec: { restartPolicy: "Never", containers: [container] },
  };
  await until("the API to accept a pod", () =>
    api.send("POST", PODS, pod).catch((error: unknown) => {
      // An earlier request got through, though its answer did not.
      if (error instanceof ApiError && error.status === 409) return true;
      throw error;
    }),
  );
}

export function logOf(api: Api, name: string): Promise<string> {
  return api.send("GET", `${PODS}/${name}/log`);
}

export async function untilLogged(api: Api, name: string, word: string): Promise<void> {
  await until(`pod ${name} to log "${word}"`, async () => (await logOf(api, name)).includes(word));
}

/**
 * "Usable": a new pod has run and resolved kubernetes.default, as seen in its log from outside.
 * Returns what `elapsed` read at that moment.
 */
export async function untilUsable(api: Api, elapsed: () => number = () => 0): Promise<number> {
  const name = `probe-${randomBytes(4).toString("hex")}`;
  await submitPod(api, name, RESOLVE);
  await untilLogged(api, name, "resolved");
  const seconds = elapsed();
  await api.send("DELETE", `${PODS}/${name}?gracePeriodSeconds=0`);
  return seconds;
}
