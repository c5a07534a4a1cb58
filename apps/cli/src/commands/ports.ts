import { nameOption, outputOption } from "../arguments/options.ts";
import { parseMapping } from "../arguments/ports.ts";
import type { Cli } from "../context.ts";
import { hostSide, portTable } from "../output/ports.ts";

export function registerPorts(cli: Cli): void {
  cli
    .command("create port")
    .description("Publish a node's port on the host, with no restart")
    .argument("<mapping>", "[ADDRESS:]HOST:NODE[/udp], on loopback unless an address is given", parseMapping)
    .addOption(nameOption())
    .option("--node <node>", "the node to send to; the first control plane unless given")
    .action(async (mapping, { name, node }) => {
      const cluster = await cli.cluster(name, { addons: false });
      const port = await cluster.addPort({ ...mapping, node, ...cli.call });
      cli.info(`${hostSide(port)} leads to port ${port.nodePort} of ${port.node}`);
    });

  cli
    .command("get ports")
    .description("List the host ports that lead into a cluster")
    .addOption(nameOption())
    .addOption(outputOption())
    .action(async ({ name, output }) => {
      const ports = await (await cli.cluster(name, { addons: false })).ports(cli.call);
      if (output === "json") cli.printJson(ports);
      else if (ports.length === 0) cli.info("No ports found.");
      else cli.printTable(portTable(ports));
    });

  cli
    .command("delete port")
    .description("Close a port that `create port` opened")
    .argument("<host-port>", "[ADDRESS:]HOST[/udp]", parseMapping)
    .addOption(nameOption())
    .action(async ({ hostPort, address, protocol }, { name }) => {
      const cluster = await cli.cluster(name, { addons: false });
      const removed = await cluster.removePort(hostPort, { address, protocol, ...cli.call });
      for (const port of removed) cli.info(`Deleted port ${hostSide(port)}`);
      if (removed.length === 0) cli.info(`Cluster "${cluster.name}" has no such port`);
    });
}
