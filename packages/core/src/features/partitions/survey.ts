// The nodes hold the truth: each one that has rules also has a record of all the partitions, and a boot clears both.
import { NODES_AT_ONCE, type Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Members } from "../../kernel/cluster/members.ts";
import type { PodNetwork } from "./rules.ts";
import script from "./scripts/survey.sh";
import { withoutNodes } from "./sides.ts";
import type { Partition } from "./types.ts";

export interface PartitionRecord {
  /** Grows with each change, since one that is killed leaves some nodes with the former record. */
  readonly revision: number;
  readonly partitions: readonly Partition[];
  /** The names of the nodes that were given this record. */
  readonly holders: readonly string[];
}

interface Report {
  readonly record: PartitionRecord | undefined;
  readonly pods: PodNetwork;
}

export interface Survey {
  readonly members: Members;
  readonly partitions: readonly Partition[];
  readonly revision: number;
  /** The nodes that have rules now. */
  readonly holders: readonly Node[];
  /** By the names of the nodes that run. */
  readonly reports: ReadonlyMap<string, Report>;
}

export async function surveyNodes(work: Work, members: Members): Promise<Survey> {
  const running = members.nodes.filter((node) => node.running);
  const ask = async (node: Node, work: Work): Promise<[string, Report]> => [
    node.name,
    parseReport(await node.run({ argv: ["bash", "-c", script, "survey.sh"] }, work)),
  ];
  const reports = new Map(await work.map(running, ask, { limit: NODES_AT_ONCE }));
  const holders = running.filter(({ name }) => reports.get(name)?.record);
  const [latest = { revision: 0, partitions: [], holders: [] }] = [...reports.values()]
    .flatMap(({ record }) => record ?? [])
    .sort((a, b) => b.revision - a.revision);

  // A node that has stopped, or booted since, has left its partition.
  const hasLeft = (name: string): boolean =>
    !reports.has(name) || (latest.holders.includes(name) && !reports.get(name)?.record);
  const left = latest.partitions.flatMap(({ nodes }) => nodes.filter(hasLeft));
  const partitions = withoutNodes(latest.partitions, left);
  return { members, partitions, revision: latest.revision, holders, reports };
}

function parseReport(text: string): Report {
  const record = /^record (.+)/m.exec(text)?.[1];
  const subnets = /^subnets (.+)/m.exec(text)?.[1]?.match(/[\da-f.:]+\/\d+/gi) ?? [];
  const routes = [...text.matchAll(/^route (\S+) (\S+)/gm)].map(([, range = "", via = ""]) => ({
    range,
    via,
  }));
  return {
    record: record === undefined ? undefined : (JSON.parse(record) as PartitionRecord),
    pods: { subnets, routes },
  };
}
