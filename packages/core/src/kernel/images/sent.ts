import { formatSize } from "../../base/sizes.ts";

/** What one node lacked. */
export interface Sent {
  readonly node: string;
  readonly layers: number;
  readonly bytes: number;
}

export function describeSent({ node, layers, bytes }: Sent): string {
  if (layers === 0) return `Sent no layers to node "${node}", which had them all`;
  return `Sent ${layers} layer${layers === 1 ? "" : "s"} (${formatSize(bytes)}) to node "${node}"`;
}
