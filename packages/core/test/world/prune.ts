// A prune of the fake engine, and what the scripts that save and read a node's files do there.
import { buffer } from "node:stream/consumers";
import { packFiles } from "../../src/kernel/node/files.ts";
import { IMAGE } from "./nodes.ts";

const OUTSIDE_VAR = ["/kind/kindred.json", "/kind/kubeadm.conf", "/etc/mine"];
const INSIDE_VAR = ["precious", "saved", "lib/kubelet/kubeadm-flags.env"];

/** Lets the world's nodes be made again. Call it before they are created. */
export function withSavedFiles({ provider }) {
  const { exec } = provider.containers;
  provider.containers.exec = async (id, command, options) => {
    const [name, former, action, target] = command.argv.slice(3);
    const isReader = name === "former-volume.sh";
    const result = await exec(id, isReader ? { argv: [name, action] } : command, options);
    const container = provider.container(id);
    if (command.argv.join(" ").includes("kindred-save.service")) {
      const files = OUTSIDE_VAR.map((path) => ({ path, content: container.readFile(path) }));
      container.writeFile("/var/saved", JSON.stringify(files.filter(({ content }) => content)));
    }
    if (!isReader) return result;
    const files = JSON.parse(container.readFile(`${former}/saved`));
    if (action === "record") return { ...result, stdout: files[0].content };
    if (action === "files") command.stdout.write(await buffer(packFiles(files)));
    if (action === "copy")
      for (const path of INSIDE_VAR)
        container.writeFile(`${target}/${path}`, container.readFile(`${former}/${path}`) ?? "");
    return result;
  };
}

/** Removes stopped containers but not their volumes, and then the network if it is idle. */
export async function prune({ provider: { containers, networks } }, network = "kind") {
  const stopped = (await containers.list({}, {})).filter(({ running }) => !running).map(({ id }) => id);
  for (const { id, volumes } of await containers.inspect(stopped, {})) {
    const mounts = volumes.map((volume) => ({ type: "volume", ...volume }));
    await containers.create({ name: "holder", image: IMAGE, mounts }, {});
    await containers.remove(id, {});
    await containers.remove("holder", {});
  }
  await networks.remove(network, {}).catch((error) => {
    if (error.code !== "NETWORK_IN_USE") throw error;
  });
}
