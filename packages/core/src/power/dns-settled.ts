import type { KubernetesApi, Node } from "../cluster/types.ts";
import { ignoring } from "../errors.ts";
import { reverseQuery } from "../kubernetes/dns-probe.ts";
import type { Condition } from "../kubernetes/readiness.ts";

// Each query leaves from a new port, so the node picks one of the Service's endpoints afresh.
const MANY_QUERIES = `for _ in {1..24}; do
  exec 3<>"/dev/udp/$1/53" && printf %b "$2" >&3 && read -r -N 1 -t 0.5 -u 3 || exit 1
done`;

interface ServiceObject {
  readonly spec: { readonly clusterIP: string };
}

/** One answer proves little after a start, since a node may still send other queries to pods' former addresses. */
export function dnsSettled(api: KubernetesApi, node: Node): Condition {
  return async (signal) => {
    const path = "/api/v1/namespaces/kube-system/services/kube-dns";
    const dns = (await api.request({ path }, { signal }).catch(ignoring("NOT_FOUND"))) as
      ServiceObject | undefined;
    if (!dns) return undefined;
    const { clusterIP } = dns.spec;
    // Only a reply's first byte is read, which repeats the query's, and bash cannot read a zero.
    const query = reverseQuery(clusterIP).fill("k", 0, 1);
    const escaped = query.toString("hex").replaceAll(/../g, "\\x$&");
    const { exitCode } = await node.exec(
      { argv: ["bash", "-c", MANY_QUERIES, "bash", clusterIP, escaped] },
      { signal },
    );
    return exitCode === 0 ? undefined : `DNS to answer every query on ${node.name}`;
  };
}
