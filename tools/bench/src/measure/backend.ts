import { DEFAULT_NAMESPACE, type Api } from "./api.ts";
import { submitPod } from "./pods.ts";
import { until } from "./time.ts";

export const GREETING = "hello";
export const PAGE_PORT = 80;
export const STREAM_PORT = 9000;
export const SERVICES = `${DEFAULT_NAMESPACE}/services`;

const SERVE = `
echo ${GREETING} >/var/www/index.html
httpd -p ${PAGE_PORT} -h /var/www
exec socat -U -b 262144 TCP-LISTEN:${STREAM_PORT},fork,reuseaddr OPEN:/dev/zero`;

/** A real pod that serves a greeting over HTTP on one port, and an endless stream on another. */
export async function startBackend(api: Api): Promise<void> {
  await submitPod(api, "backend", SERVE);
  await until("the backend to run", async () => {
    const { status } = await api.get<{ status: { phase: string } }>(`${DEFAULT_NAMESPACE}/pods/backend`);
    return status.phase === "Running";
  });
}

/** Its label `type` repeats its type. */
export async function exposeBackend(
  api: Api,
  name: string,
  type: "ClusterIP" | "LoadBalancer",
): Promise<void> {
  const ports = [
    { name: "page", port: PAGE_PORT },
    { name: "stream", port: STREAM_PORT },
  ];
  const spec = { type, selector: { app: "backend" }, ports };
  await api.send("POST", SERVICES, { metadata: { name, labels: { type } }, spec });
}
