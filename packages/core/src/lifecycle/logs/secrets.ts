import { unescape } from "node:querystring";
import { isList, isRecord } from "../../base/records.ts";
import { readJsonPatch, readMergePatch, readToml } from "../../plan/patches/read.ts";
import { toJson } from "../../plan/yaml/scalars.ts";

const SECRET_NAME =
  /(pass(word|wd|phrase)|secret|token|credentials?|authorization|(^|[-_./])(auth|pass)|(api|access|secret|private|certificate).?key)$/i;
/** Its name is free, so any variable that is given to a plugin may be a secret, unless it is this short. */
const SHORTEST_PLUGIN_SECRET = 8;
const ASSIGNMENT = /^([\w.-]+)=(.+)$/s;
const USER_INFO = /:\/\/([^\s/]+)@(?!sha256:)/g;

/** The passwords and tokens in a config, an environment or an engine's description of a container. */
export function secretsIn(value: unknown, name = ""): string[] {
  if (typeof value === "string") return secretsInText(value, name);
  if (isList(value))
    return value.flatMap((item) => [...secretsIn(item, name), ...pluginVariable(item, name)]);
  if (!isRecord(value)) return [];
  // Flags, variables and the operations of a JSON patch carry their name beside their value.
  const ownName = [value.name, value.path].find((each) => typeof each === "string");
  return Object.entries(value).flatMap(([key, item]) =>
    secretsIn(item, key === "value" ? (ownName ?? key) : key),
  );
}

function pluginVariable(item: unknown, name: string): string[] {
  const value = name === "env" && isRecord(item) ? item.value : undefined;
  return typeof value === "string" && value.length >= SHORTEST_PLUGIN_SECRET ? [value] : [];
}

function secretsInText(text: string, name: string, isAssigned = false): string[] {
  const patch = parsePatch(text, name);
  if (patch !== undefined) return secretsIn(patch);
  if (SECRET_NAME.test(name) && !/^(true|false|)$/.test(text)) return [text, ...insideCredential(text)];
  const [, variable, assigned] = ASSIGNMENT.exec(text) ?? [];
  if (assigned !== undefined && !isAssigned) return secretsInText(assigned, variable ?? "", true);
  // A proxy's URL may lack its scheme, and people leave any character of its password unescaped.
  const userInfos = /proxy$/i.test(name)
    ? (/^(?:\w+:\/\/)?(.+)@/s.exec(text)?.slice(1) ?? [])
    : Array.from(text.matchAll(USER_INFO), ([, userInfo = ""]) => userInfo);
  return userInfos.flatMap((userInfo) => [userInfo, unescape(userInfo)]).flatMap(withPassword);
}

function parsePatch(text: string, name: string): unknown {
  try {
    if (name === "containerdConfigPatches") return readToml(text);
    if (name === "kubeadmConfigPatches") return readMergePatch(text).map(toJson);
    return name === "containerdConfigPatchesJSON6902" || name === "patch" ? readJsonPatch(text) : undefined;
  } catch {
    // It is searched as plain text.
    return undefined;
  }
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
