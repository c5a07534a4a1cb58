import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { text } from "./inputs.js";
import { read, run, runInto, succeeds, variable } from "./runner.js";
import { onCluster } from "./state.js";

const ROOT = join(import.meta.dirname, "..");
const ARCH = process.arch === "x64" ? "amd64" : process.arch;

/** Puts kindred on PATH, also as kind. It is the version of the Action's own commit. @returns {string} Its path. */
export function installKindred() {
  /** @type {{ version: string }} */
  const { version } = JSON.parse(fs.readFileSync(join(ROOT, "package.json"), "utf8"));
  // Node.js does not support single executables on Intel Macs.
  const hasExecutable = `${process.platform}-${ARCH}` !== "darwin-amd64";
  const mirror = hasExecutable && (text("mirror") || releasesOfAction(version));
  // A build may hold any commit, so it is not kept for later jobs.
  const directory = mirror
    ? join(variable("RUNNER_TOOL_CACHE"), "kindred", version, ARCH)
    : join(variable("RUNNER_TEMP"), "kindred", "bin");
  const kindred = join(directory, "kindred");
  addToPath(directory);
  if (!fs.existsSync(kindred)) {
    if (mirror)
      run(["sh", join(ROOT, "install.sh"), "--dir", directory, "--version", version, "--mirror", mirror]);
    else if (hasExecutable) run([join(ROOT, "scripts", "executable"), directory]);
    else {
      run([join(ROOT, "scripts", "build"), "bundle"]);
      fs.mkdirSync(directory, { recursive: true });
      fs.symlinkSync(join(ROOT, "apps", "cli", "bin", "kindred.js"), kindred);
    }
  }
  run([kindred, "install", "kind-shim", directory]);
  return kindred;
}

/** @param {string} version @returns {string} Empty unless the workflow names the Action by a release's tag. */
function releasesOfAction(version) {
  const { GITHUB_ACTION_REF: ref, GITHUB_ACTION_REPOSITORY: repository } = process.env;
  return ref === `v${version}` ? `${variable("GITHUB_SERVER_URL")}/${repository}/releases/download` : "";
}

/** @param {string} version */
export function installKubectl(version) {
  const directory = join(variable("RUNNER_TOOL_CACHE"), "kindred-kubectl", version, ARCH);
  const kubectl = join(directory, "kubectl");
  addToPath(directory);
  if (fs.existsSync(kubectl)) return;

  const mirror = text("kubectl_mirror").replace(/\/$/, "");
  const url = `${mirror}/release/${version}/bin/${process.platform}/${ARCH}/kubectl`;
  // Unlike fetch, curl follows the runner's proxy settings.
  const curl = [
    "curl",
    "--fail",
    "--silent",
    "--show-error",
    "--location",
    "--retry",
    "3",
    "--speed-time",
    "60",
  ];
  const draft = `${kubectl}.${process.pid}`;
  fs.mkdirSync(directory, { recursive: true });
  try {
    if (!succeeds([...curl, "--output", draft, "--url", url]))
      throw new Error(
        `Cannot download kubectl ${version}. Check the inputs kubectl_version and kubectl_mirror.`,
      );
    const expected = read([...curl, "--url", `${url}.sha256`]).split(/\s/)[0];
    if (createHash("sha256").update(fs.readFileSync(draft)).digest("hex") !== expected)
      throw new Error(
        `The checksum of kubectl ${version} is wrong. Run the job again, or set kubectl_mirror.`,
      );
    fs.chmodSync(draft, 0o755);
    fs.renameSync(draft, kubectl);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Puts the kubectl of the cluster's own version on PATH. @param {import("./state.js").State} cluster */
export function installKubectlOf(cluster) {
  const cat = [...onCluster(cluster, "shell"), "--", "cat"];
  // A node's kubectl spares a download, and is there for builds of Kubernetes that were never released.
  if (process.platform !== "linux") return installKubectl(read([...cat, "/kind/version"]).trim());
  const directory = fs.mkdtempSync(join(variable("RUNNER_TEMP"), "kindred-kubectl-"));
  runInto([...cat, "/usr/bin/kubectl"], join(directory, "kubectl"));
  fs.chmodSync(join(directory, "kubectl"), 0o755);
  addToPath(directory);
}

/** For this step and the later ones. @param {string} directory */
function addToPath(directory) {
  fs.appendFileSync(variable("GITHUB_PATH"), `${directory}\n`);
  process.env.PATH = [directory, process.env.PATH].join(delimiter);
}
