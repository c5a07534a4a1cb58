import type { TestCluster } from "./cluster.ts";
import { BUSYBOX_IMAGE } from "./environment.ts";

export interface WebServer {
  readonly text: string;
  readonly node?: string;
  readonly nodePort?: number;
}

/** Starts a pod that serves the text over HTTP, and resolves with its Service's address in each IP family. */
export async function serve(cluster: TestCluster, { text, node, nodePort }: WebServer): Promise<string[]> {
  const metadata = { name: "web", labels: { app: "web" } };
  const container = {
    name: "web",
    image: BUSYBOX_IMAGE,
    imagePullPolicy: "IfNotPresent",
    command: ["sh", "-ec", 'mkdir -p /www; echo "$0" >/www/index.html; exec httpd -f -p 8080 -h /www', text],
  };
  const service = {
    type: "NodePort",
    ipFamilyPolicy: "PreferDualStack",
    selector: metadata.labels,
    ports: [{ port: 80, targetPort: 8080, nodePort }],
  };
  await cluster.apply(
    { apiVersion: "v1", kind: "Pod", metadata, spec: { nodeName: node, containers: [container] } },
    { apiVersion: "v1", kind: "Service", metadata, spec: service },
  );
  return (await cluster.get<{ spec: { clusterIPs: string[] } }>("service", metadata.name)).spec.clusterIPs;
}

/** A script for `runPod` that prints what the address serves, once it does. */
export function fetchScript(address: string): string {
  const host = address.includes(":") ? `[${address}]` : address;
  return `until timeout 3 wget -qO- http://${host}/ 2>/dev/null; do sleep 0.5; done`;
}
