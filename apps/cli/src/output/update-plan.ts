import type { PlannedChange, Restart, UpdatePlan } from "@kindred/core";

export function formatPlan({ cluster, changes, losses, outdatedCheckpoints }: UpdatePlan): string {
  if (changes.length === 0) return `Cluster "${cluster}" is already as asked for.`;
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
  return [
    ...section(`Changes to cluster "${cluster}":`, changes.flatMap(formatChange)),
    ...section("Data that would be lost, which takes --force:", losses),
    ...section("Checkpoints that no rewind can go to afterwards:", outdatedCheckpoints),
  ].join("\n");
}

function formatChange({ field, node, summary, restarts }: PlannedChange): string[] {
  const effect = restarts.length > 0 ? `restarts ${formatRestarts(restarts)}` : "restarts nothing";
  return [`${field}${node === undefined ? "" : ` of ${node}`}: ${summary}`, `  ${effect}`];
}

/** Nodes on which the same things restart are named together. */
function formatRestarts(restarts: readonly Restart[]): string {
  const byNode = new Map<string | undefined, string[]>();
  for (const { node, what } of restarts) byNode.set(node, [...(byNode.get(node) ?? []), what]);
  const byWhat = new Map<string, string[]>();
  for (const [node, programs] of byNode) {
    const what = programs.join(", ");
    byWhat.set(what, [...(byWhat.get(what) ?? []), ...(node === undefined ? [] : [node])]);
  }
  const phrases = [...byWhat].map(([what, nodes]) => {
    if (what === "container") return `${nodes.join(", ")}, with all that runs there`;
    return nodes.length > 0 ? `${what} on ${nodes.join(", ")}` : what;
  });
  return phrases.join("; ");
}
