import type { KubernetesApi, Node } from "../../contract/cluster.ts";
import { reverseQuery } from "../kubernetes/dns-probe.ts";
import { readObject } from "../kubernetes/nodes.ts";
import type { Condition, ServiceObject } from "../kubernetes/readiness.ts";
import tryServices from "./scripts/try-services.sh";

const DNS_FAILED = 53;

/**
 * One answer proves little after a start. A node may still send other queries to CoreDNS's former addresses,
 * and an API server that has moved stays listed at its former one for some seconds.
 */
export function servicesSettled(api: KubernetesApi, node: Node): Condition {
  return async (signal) => {
    const addressOf = async (namespace: string, name: string): Promise<string | undefined> => {
      const path = `/api/v1/namespaces/${namespace}/services/${name}`;
      return (await readObject<ServiceObject>(api, path, { signal }))?.spec.clusterIP;
    };
    const [dns, apiService] = await Promise.all([
      addressOf("kube-system", "kube-dns"),
      addressOf("default", "kubernetes"),
    ]);
    if (!dns || !apiService) return undefined;
    // Only a reply's first byte is read, which repeats the query's, and bash cannot read a zero.
    const query = reverseQuery(dns).fill("k", 0, 1);
    const escaped = query.toString("hex").replaceAll(/../g, "\\x$&");
    const argv = ["bash", "-c", tryServices, "try-services.sh", dns, escaped, apiService];
    const { exitCode } = await node.exec({ argv }, { signal });
    if (exitCode === 0) return undefined;
    return `${exitCode === DNS_FAILED ? "DNS" : "the API's Service"} to answer every time on ${node.name}`;
  };
}
