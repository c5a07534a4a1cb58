// Synthetic objects, in the shapes of the Kubernetes API reference.
import type { Endpoint, EndpointSlice, NodeObject, Service } from "../src/kubernetes/objects.ts";

export function service(spec: Service["spec"] = {}, metadata: Service["metadata"] = {}): Service {
  return {
    metadata: { namespace: "default", name: "web", uid: "uid-1", ...metadata },
    spec: { type: "LoadBalancer", ipFamilies: ["IPv4"], ports: [{ port: 80, protocol: "TCP" }], ...spec },
  };
}

export function node(name: string, { metadata, spec, status }: NodeObject = {}): NodeObject {
  return {
    metadata: { name, ...metadata },
    spec: { providerID: `kind://docker/dev/${name}`, ...spec },
    status: { conditions: [{ type: "Ready", status: "True" }], ...status },
  };
}

export function machine(name: string, host: number, running = true) {
  return { name, running, network: { name: "kind", ipv4: `172.18.0.${host}`, ipv6: `fc00::${host}` } };
}

export function slice(endpoints: Partial<Endpoint>[], portName = "", addressType = "IPv4"): EndpointSlice {
  return {
    addressType,
    ports: [{ name: portName }],
    endpoints: endpoints.map((endpoint) => ({ addresses: [], conditions: { ready: true }, ...endpoint })),
  };
}
