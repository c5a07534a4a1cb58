// What the scripts of an update or an upgrade do in a fake node.
import { buffer } from "node:stream/consumers";
import { parseAllDocuments } from "yaml";
import { packFiles } from "../../src/kernel/node/files.ts";
import { nodeImage } from "./nodes.ts";

export const NEXT_IMAGE = { ...nodeImage("v1.35.0"), names: ["example.test/node:v1.35.0"] };
/** A fake API server exits if its manifest has this word. */
export const MISTYPED = "mistyped";
export const API_MANIFEST = "/etc/kubernetes/manifests/kube-apiserver.yaml";

const CHANGE = "/var/lib/kindred-change";
const BACKUP = `${CHANGE}/backup/replaced`;
const SAVED = "/var/saved";
const OUTSIDE_VAR = [
  "/etc/kubernetes",
  "/etc/kindred",
  "/etc/mine",
  "/kind/kindred.json",
  "/kind/kubeadm.conf",
];

/** Lets the world's nodes be changed and made again. Call it before they are created. */
export function withChanges({ provider }) {
  const { exec } = provider.containers;
  provider.containers.exec = async (id, command, options) => {
    // The fake would take this script's text for that of a restore.
    const [name, , action] = command.argv.slice(3);
    const result = await exec(id, name === "former-volume.sh" ? { argv: [name, action] } : command, options);
    const stdout = await answer(provider.container(id), command);
    return stdout === undefined ? result : { ...result, stdout };
  };
}

function filesUnder(container, ...paths) {
  return paths
    .flatMap((top) => container.files.under(top).map(([path]) => (path ? `${top}/${path}` : top)))
    .map((path) => ({ path, content: container.readFile(path) }))
    .filter(({ content }) => content);
}

/** The fake cannot delete a file, and core takes an empty one for none. */
function remove(container, paths) {
  for (const { path } of filesUnder(container, ...paths)) container.writeFile(path, "");
}

async function answer(container, { argv, stdout }) {
  const [name, ...args] = argv.slice(3);
  const isBroken = () => container.readFile(API_MANIFEST)?.includes(MISTYPED);
  if (argv[0] === "rm") remove(container, argv.slice(2));
  if (argv[0] === "cat") return container.readFile(argv[1]) ?? "";
  if (argv.join(" ").includes("kindred-save.service"))
    container.writeFile(SAVED, JSON.stringify(filesUnder(container, ...OUTSIDE_VAR)));
  if (name === "former-volume.sh") return readFormer(container, args, stdout);
  if (name === "backup.sh") backUp(container, args.slice(1));
  if (name === "kubeadm" && args.includes("apiserver") && args.includes("control-plane"))
    writeManifest(container);
  if (name === "probe.sh") {
    const names = args.slice(1).map((probe) => probe.split("=")[0]);
    return [...names.filter((each) => each !== "kube-apiserver" || !isBroken()), 0].join("\n");
  }
  if (argv[0] !== "crictl" || !(argv.includes("exited") || argv[1] === "logs") || !isBroken())
    return undefined;
  const exited = { id: "1", createdAt: "9".repeat(19), metadata: { name: "kube-apiserver" } };
  return argv[1] === "logs"
    ? `Error: unknown flag: --${MISTYPED}\n`
    : JSON.stringify({ containers: [exited] });
}

async function readFormer(container, [former, action, ...args], stdout) {
  const saved = JSON.parse(container.readFile(SAVED.replace("/var", former)));
  if (action === "record") return saved.find(({ path }) => path === "/kind/kindred.json").content;
  if (action === "files")
    stdout.write(await buffer(packFiles(saved.filter(({ path }) => !args.includes(path)))));
  if (action === "copy")
    for (const { path, content } of filesUnder(container, former))
      container.writeFile(path.replace(former, args[0]), content);
  return "";
}

function backUp(container, [action, ...paths]) {
  if (action === "take" && !container.readFile(BACKUP))
    container.writeFile(BACKUP, JSON.stringify(filesUnder(container, ...paths)));
  if (action !== "restore") return;
  remove(container, paths);
  for (const { path, content } of JSON.parse(container.readFile(BACKUP))) container.writeFile(path, content);
}

function writeManifest(container) {
  const [{ kubernetesVersion, apiServer }] = parseAllDocuments(
    container.readFile(`${CHANGE}/kubeadm.conf`),
  ).map((each) => each.toJS());
  const readinessProbe = { httpGet: { path: "/readyz", port: 6443 } };
  const pod = {
    spec: { containers: [{ image: kubernetesVersion, args: apiServer.extraArgs, readinessProbe }] },
  };
  container.writeFile(API_MANIFEST, JSON.stringify(pod));
}
