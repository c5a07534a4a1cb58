import { unescape } from "node:querystring";
import { isDeepStrictEqual } from "node:util";
import { stringify as stringifyToml } from "smol-toml";
import { clone, isList, isRecord, type JsonRecord } from "../../base/records.ts";
import { serializeDocuments } from "../../plan/kubeadm/plan.ts";
import { readJsonPatch, readMergePatch, readToml } from "../../plan/patches/read.ts";
import { toJson } from "../../plan/yaml/tree.ts";

const SECRET_NAME =
  /(pass(word|wd|phrase)|secret|token|credentials?|authorization|(^|[-_./])(auth|pass)|(api|access|secret|private|certificate).?key)$/i;
/** A plugin's variable may have any name, so it counts as a secret unless it is short or has one of these. */
const PLAIN_VARIABLE = /(^|_)(region|profile|file|path|dir|home)$/i;
const SHORTEST_PLUGIN_SECRET = 8;
const ASSIGNMENT = /^([\w.-]+)=(.+)$/s;
const USER_INFO = /(?<=:\/\/)[^\s/]+(?=@(?!sha256:))/g;
/** A proxy's URL may lack its scheme, and people leave any character of its password unescaped. */
const PROXY_USER_INFO = /(?<=^\w+:\/\/|^(?!\w+:\/\/)).+(?=@)/s;
/** A URL's query may be a token that has no telling name. */
const QUERY = /(?<=^https?:[^?\s]*\?)\S+$/i;

/** Gives what is to stand in a secret's place. `forms` are the ways in which a log might show that secret. */
type Replace = (secret: string, forms: readonly string[]) => string;

/** The passwords and tokens in a config, an environment or an engine's description of a container. */
export function secretsIn(value: unknown): string[] {
  const found: string[] = [];
  replaceSecrets(value, "", (secret, forms) => {
    found.push(...forms);
    return secret;
  });
  return found;
}

/** A copy with `REDACTED` in the place of each secret. The same text in another place stays as it is. */
export function hideSecrets<T>(value: T): T {
  return replaceSecrets(value, "", () => "REDACTED") as T;
}

function replaceSecrets(value: unknown, name: string, replace: Replace): unknown {
  if (typeof value === "string") return replaceInPatch(value, name, replace) ?? inText(value, name, replace);
  if (isList(value))
    return value.map((item, at) => replaceSecrets(item, flagOf(value[at - 1]) ?? name, replace));
  // Labels are public, whatever their names.
  if (!isRecord(value) || name === "labels") return value;
  // Flags, variables and the operations of a JSON patch carry their name beside their value.
  const ownName = [value.name, value.path].find((each) => typeof each === "string");
  const nameOf = (key: string): string =>
    key !== "value" ? key : name === "env" && mayBeSecret(value) ? "secret" : (ownName ?? key);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, replaceSecrets(item, nameOf(key), replace)]),
  );
}

/** In a list of arguments, a flag names the item after it. */
function flagOf(item: unknown): string | undefined {
  return typeof item === "string" && /^--?[\w.-]+$/.test(item) ? item : undefined;
}

function mayBeSecret({ name, value }: JsonRecord): boolean {
  return String(value).length >= SHORTEST_PLUGIN_SECRET && !PLAIN_VARIABLE.test(String(name));
}

function inText(text: string, name: string, replace: Replace, isAssigned = false): string {
  const isNextFlag = name.startsWith("-") && text.startsWith("--");
  if (SECRET_NAME.test(name) && !isNextFlag && !/^(true|false|)$/.test(text))
    return replace(text, [text, ...insideCredential(text)]);
  const [, variable = "", assigned] = ASSIGNMENT.exec(text) ?? [];
  if (assigned !== undefined && !isAssigned)
    return `${variable}=${inText(assigned, variable, replace, true)}`;
  return text
    .replace(/proxy$/i.test(name) ? PROXY_USER_INFO : USER_INFO, (userInfo) =>
      replace(userInfo, [userInfo, unescape(userInfo)].flatMap(withPassword)),
    )
    .replace(QUERY, (query) => replace(query, []));
}

/** `undefined` unless the text is a patch. One that changes is written anew, and so loses its comments. */
function replaceInPatch(text: string, name: string, replace: Replace): string | undefined {
  const rewrite = <T>(patch: T, write: (patch: T) => string): string => {
    const replaced = replaceSecrets(patch, "", replace) as T;
    return isDeepStrictEqual(replaced, clone(patch)) ? text : write(replaced);
  };
  try {
    if (name === "containerdConfigPatches")
      return rewrite(readToml(text), (table) => stringifyToml(table, { numbersAsFloat: true }));
    if (name === "kubeadmConfigPatches")
      return rewrite(readMergePatch(text).map(toJson) as JsonRecord[], serializeDocuments);
    if (name === "containerdConfigPatchesJSON6902" || name === "patch")
      return rewrite(readJsonPatch(text), (operations) => JSON.stringify(operations));
  } catch {
    // It is searched as plain text.
  }
  return undefined;
}

/** `Bearer TOKEN`, and `user:password` in base64. */
function insideCredential(text: string): string[] {
  const token = text.replace(/^(basic|bearer) +/i, "");
  const decoded = Buffer.from(token, "base64").toString();
  return [token, ...(/^[ -9;-~]+:[ -~]+$/.test(decoded) ? withPassword(decoded) : [])];
}

/** A user without a password is a token. */
function withPassword(userInfo: string): string[] {
  return [userInfo, userInfo.slice(userInfo.indexOf(":") + 1)];
}
