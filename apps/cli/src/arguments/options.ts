/* eslint-disable @typescript-eslint/explicit-function-return-type -- an option's type is inferred from its flags */
import { Option } from "@commander-js/extra-typings";
import { parseDuration, parseLimit, parseList } from "./values.ts";

export const nameOption = () =>
  new Option("-n, --name <name>", 'the cluster\'s name; "kind" unless given').env("KIND_CLUSTER_NAME");

export const nodesOption = (verb: string) =>
  new Option("--nodes <nodes>", `the nodes to ${verb}, with commas (default: all)`).argParser(parseList);

export const kubeconfigOption = () =>
  new Option("--kubeconfig <file>", "the kubeconfig to change, in place of $KUBECONFIG or ~/.kube/config");

export const internalOption = () =>
  new Option("--internal", "use the API server's address on the cluster's own network");

export const outputOption = () =>
  new Option("-o, --output <format>", "the output format").choices(["text", "json"] as const);

export const wideOutputOption = () =>
  new Option("-o, --output <format>", "the output format").choices(["text", "wide", "json"] as const);

export const graceOption = () =>
  new Option(
    "--grace <duration>",
    "how long pods have to exit; their own grace periods unless given",
  ).argParser(parseDuration);

/** Its value suits the library's `ready`. */
export const readyOption = () =>
  new Option(
    "--ready [duration]",
    "return only when every node is Ready, DNS answers and pods can be created; fail after the duration",
  ).argParser(parseLimit);
