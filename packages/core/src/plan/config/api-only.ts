import type { Addon } from "../../contract/addon.ts";
import type { ClusterConfig } from "../../contract/config.ts";
import type { Place } from "./problems.ts";

/** Reports whatever else in a config cannot work on a cluster that has no Node. `document` is the Extensions document. */
export function checkApiOnly(document: Place, cluster: ClusterConfig, turnedOn: readonly Addon[]): void {
  const place = document.at("apiOnly");
  const { nodes } = cluster;
  if (nodes.length > 1)
    place.error(
      `this is one control plane and no worker, but ${nodes.length} nodes are asked for; ` +
        'leave the others out, or use "simulatedNodes" for Nodes that run nothing',
    );
  if (nodes.some(({ labels }) => Object.keys(labels).length > 0))
    place.error(`there is no Node to carry the control plane's "labels"; leave them out`);
  for (const { key } of turnedOn.filter(({ supportsApiOnly }) => !supportsApiOnly))
    document
      .key(key)
      .error(`"${key}" needs a Node, and with "apiOnly" there is none; leave out one of the two`);
}
