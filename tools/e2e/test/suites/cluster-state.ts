// Reads all that a rewind promises to put back, through the API and the node, as any client could.
import { expect } from "vitest";
import { createKindred } from "@kindred/core";
import { transport } from "../../src/transports.ts";

const NOT_STORED = ["events", "componentstatuses"];

export function libraryFor(cluster) {
  return createKindred({ provider: transport(cluster.provider, "CLI").provider }).cluster(cluster.name);
}

/**
 * Every object, by its path. By default that is less what the docs say stays in the present. It is read from the watch
 * caches.
 */
export async function everyObject(api, describe = withoutChangingFields) {
  const { groups } = await api.request({ path: "/apis" });
  const roots = [
    "/api/v1",
    ...groups.map(({ preferredVersion }) => `/apis/${preferredVersion.groupVersion}`),
  ];
  const objects = {};
  const readRoot = async (root) => {
    const { resources } = await api.request({ path: root });
    const listable = resources.filter(
      ({ name, verbs }) => verbs.includes("list") && !NOT_STORED.includes(name),
    );
    for (const { name } of listable) {
      const { items } = await api.request({ path: `${root}/${name}?resourceVersion=0` });
      for (const item of items)
        objects[`${root}/${name}/${item.metadata.namespace ?? ""}/${item.metadata.name}`] = describe(
          name,
          item,
        );
    }
  };
  await Promise.all(roots.map(readRoot));
  return objects;
}

function withoutChangingFields(resource, object) {
  delete object.metadata.resourceVersion;
  const { uid, labels, annotations, finalizers, ownerReferences, deletionTimestamp } = object.metadata;
  const metadata = { uid, labels, annotations, finalizers, ownerReferences, deletionTimestamp };
  const isReady = object.status?.conditions?.some(
    ({ type, status }) => type === "Ready" && status === "True",
  );
  const names = (addresses) => addresses.map(({ targetRef, ip }) => targetRef?.name ?? ip).sort();
  if (resource === "nodes") return { metadata, spec: object.spec };
  if (resource === "pods" && annotations?.["kubernetes.io/config.mirror"]) return "static";
  if (resource === "pods") return { metadata, spec: object.spec, phase: object.status.phase, isReady };
  if (resource === "leases" && object.spec.renewTime) return "held";
  if (resource === "endpoints")
    return names(object.subsets?.flatMap(({ addresses }) => addresses ?? []) ?? []);
  if (resource === "endpointslices")
    return names(object.endpoints?.filter((each) => each.conditions.ready) ?? []);
  return object;
}

/** Compares only the objects that differ, so that a failure is short enough to read. */
export function expectSameObjects(now, before, message) {
  // A kubelet may take ten seconds to make its first Lease.
  const isHeartbeat = (path) => `/api/v1/nodes//${path.split("/leases/kube-node-lease/")[1]}` in before;
  const paths = [
    ...new Set([...Object.keys(before), ...Object.keys(now).filter((path) => !isHeartbeat(path))]),
  ];
  const differing = paths.filter((path) => JSON.stringify(now[path]) !== JSON.stringify(before[path]));
  const only = (objects) => Object.fromEntries(differing.map((path) => [path, objects[path]]));
  expect(Object.keys(before).length).toBeGreaterThan(200);
  expect(only(now), message).toEqual(only(before));
}

const NODE_STATE = `crictl pods --state ready --output json | jq -r '.items[].metadata | .namespace + "/" + .name' | sort
find /var/local-path-provisioner -mindepth 1 -printf '%p %y %m %U %l\\n' -type f -exec cat {} \\; 2>/dev/null | sort`;

/** The pods that run in each node, and its volumes' files. */
export async function everyNode(handle) {
  const nodes = await handle.internalNodes();
  return Promise.all(nodes.map((node) => node.run({ argv: ["sh", "-c", NODE_STATE] })));
}
