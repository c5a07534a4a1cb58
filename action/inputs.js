import { homedir } from "node:os";
import { resolve } from "node:path";
import process from "node:process";

/** The runner has already put in the defaults of action.yml. @param {string} name @returns {string} */
export function text(name) {
  return (process.env[`INPUT_${name.toUpperCase()}`] ?? "").trim();
}

/** @param {string} name @returns {boolean} */
export function flag(name) {
  return matching(name, /^(true|false|)$/i, "true or false").toLowerCase() === "true";
}

/** @param {string} name @param {RegExp} pattern @param {string} expected @returns {string} */
function matching(name, pattern, expected) {
  const value = text(name);
  if (pattern.test(value)) return value;
  throw new Error(`The input ${name} is ${JSON.stringify(value)}, but must be ${expected}.`);
}

/** No shell sees an input, so nothing else would expand its `~`. @param {string} name @returns {string} */
export function path(name) {
  return text(name) && resolve(text(name).replace(/^~(?=\/|$)/, homedir));
}

/** For an input that is true, false, or its flag's value. @param {string} name @returns {string[]} */
function switchOrValue(name) {
  if (!/^(true|false|)$/i.test(text(name))) return [`--${name}=${text(name)}`];
  return flag(name) ? [`--${name}`] : [];
}

/** The flags of `create cluster`, less its name. kindred checks their values. @returns {string[]} */
export function createFlags() {
  const values = {
    config: path("config"),
    kubeconfig: path("kubeconfig"),
    image: text("node_image"),
    wait: text("wait"),
    verbosity: text("verbosity"),
    "kubernetes-version": matching(
      "kubernetes_version",
      /^(?!1\.\d$)/,
      'in quotes, as in "1.30", since YAML drops the last 0 of a number',
    ),
  };
  return [
    ...Object.entries(values).flatMap(([name, value]) => (value ? `--${name}=${value}` : [])),
    ...(flag("cloud_provider") ? ["--cloud-provider"] : []),
    ...(flag("metrics") ? ["--metrics"] : []),
    ...(flag("shared_storage") ? ["--shared-storage"] : []),
    ...switchOrValue("ingress"),
    ...switchOrValue("ready"),
  ];
}

/** @returns {string | undefined} The engine that the job has chosen, if any. */
export function provider() {
  const { KINDRED_PROVIDER, KIND_EXPERIMENTAL_PROVIDER } = process.env;
  return text("provider") || KINDRED_PROVIDER || KIND_EXPERIMENTAL_PROVIDER || undefined;
}

/** @returns {string} Empty if kubectl is to follow the cluster. */
export function kubectlVersion() {
  const version = matching(
    "kubectl_version",
    /^(v?\d+\.\d+\.\d+[\w.-]*|)$/,
    "a full version, such as v1.35.0",
  );
  return version.replace(/^(?=\d)/, "v");
}

/** @typedef {{ name: string, port: number, image: string, deletes: boolean }} Registry */

/** @returns {Registry | undefined} */
export function registry() {
  if (!flag("registry")) return undefined;
  const port = Number(matching("registry_port", /^[1-9]\d*$/, "a port"));
  if (port > 65_535) throw new Error(`The input registry_port is ${port}, but must be at most 65535.`);
  return {
    name: matching("registry_name", /^[a-z\d][a-z\d.-]*$/i, "a host name"),
    port,
    image: matching("registry_image", /^\w\S*$/, "an image's name"),
    deletes: flag("registry_enable_delete"),
  };
}
