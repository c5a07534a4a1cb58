import { KindredError } from "../../base/errors.ts";
import type { Node } from "../../contract/cluster.ts";

export function notANodeImage({ image }: Pick<Node, "image">, missing: string): KindredError {
  return new KindredError(
    "NOT_A_NODE_IMAGE",
    `image "${image}" is not a kind node image: it has no ${missing}`,
    {
      remedy: "Use kindest/node, or an image made with `kindred build node-image`.",
    },
  );
}
