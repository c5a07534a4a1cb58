import { parseRecords, parseReport, readContainer, type Container } from "@kindred/provider-kit";
import * as z from "zod/mini";

const Names = z.array(z.string());

/** nerdctl reports a running container's interfaces in place of its networks, and keeps the rest in labels. */
export function readNerdctlContainer(report: unknown): Container {
  const container = readContainer(report);
  const { labels, networks: interfaces } = container;
  const names = parseReport(Names, parseRecords(labels["nerdctl/networks"] ?? "[]"));
  return {
    ...container,
    networks: names
      .filter((name) => name !== "none")
      .map((name, index) => {
        const live = interfaces.find((found) => found.name === name || found.name === `unknown-eth${index}`);
        return { name, ipv4: live?.ipv4 ?? labels["nerdctl/ip"], ipv6: live?.ipv6 ?? labels["nerdctl/ip6"] };
      }),
  };
}
