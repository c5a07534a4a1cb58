import { readFile } from "node:fs/promises";
import type { Cancel, ProviderOptions } from "@kindred/core/provider";
import * as z from "zod/mini";
import { program } from "../cli/program.ts";
import { parseRecords } from "../dialect/json.ts";

/** A registry's login, as the Engine API takes it. */
export interface Login {
  readonly serveraddress: string;
  readonly username?: string | undefined;
  readonly password?: string | undefined;
  readonly identitytoken?: string | undefined;
}

export interface LoginSearch extends Cancel {
  /** Files in the form of docker's `config.json`, in order of preference. */
  readonly files: readonly string[];
  /** For credential helpers. */
  readonly env: ProviderOptions["env"];
}

const DOCKER_HUB = "https://index.docker.io/v1/";

const text = z.optional(z.string());
const LoginFile = z.object({
  auths: z.nullish(z.record(z.string(), z.object({ auth: text, identitytoken: text }))),
  credHelpers: z.nullish(z.record(z.string(), z.string())),
  credsStore: text,
});
type LoginFile = z.infer<typeof LoginFile>;
const HelperAnswer = z.object({ Username: z.string(), Secret: z.string() });

/** What `docker login` or `podman login` has stored for an image. */
export async function storedLogin(reference: string, search: LoginSearch): Promise<Login | undefined> {
  const repository = repositoryOf(reference);
  const [registry = ""] = repository.split("/");
  const serveraddress = registry === "docker.io" ? DOCKER_HUB : registry;
  for (const path of search.files) {
    const file = await readLoginFile(path);
    const helper = file.credHelpers?.[serveraddress] ?? file.credHelpers?.[registry] ?? file.credsStore;
    const login = helper ? await askHelper(helper, serveraddress, search) : loginIn(file, repository);
    if (login) return { serveraddress, ...login };
  }
  return undefined;
}

/** Such as `docker.io/library/busybox`. */
function repositoryOf(reference: string): string {
  const name = reference.replace(/(:[^:/@]+)?(@.*)?$/, "");
  const [first = "", ...path] = name.split("/");
  if (path.length === 0) return `docker.io/library/${name}`;
  return /[.:A-Z]|^localhost$/.test(first) ? scopeOf(name) : `docker.io/${name}`;
}

/** A key names a registry, as a host or a URL, or for podman a namespace in one. */
function scopeOf(key: string): string {
  return key
    .replace(/^https?:\/\/([^/]*).*/, "$1")
    .replace(/\/(v[12]\/)?$/, "")
    .replace(/^(index|registry-1)\.docker\.io(?=\/|$)/, "docker.io");
}

/** The clients, too, carry on without a file that they cannot read. */
async function readLoginFile(path: string): Promise<LoginFile> {
  try {
    return LoginFile.parse(JSON.parse(await readFile(path, "utf8")));
  } catch {
    return {};
  }
}

type Secrets = Omit<Login, "serveraddress">;

function loginIn({ auths }: LoginFile, repository: string): Secrets | undefined {
  const [closest] = Object.entries(auths ?? {})
    .map(([key, entry]) => ({ ...entry, scope: scopeOf(key) }))
    .filter(
      ({ scope, auth, identitytoken }) => (auth || identitytoken) && `${repository}/`.startsWith(`${scope}/`),
    )
    .sort((a, b) => b.scope.length - a.scope.length);
  if (!closest) return undefined;
  const [username, ...password] = Buffer.from(closest.auth ?? "", "base64")
    .toString()
    .split(":");
  return { username, password: password.join(":"), identitytoken: closest.identitytoken };
}

/** A helper fails when it holds no login. The pull then goes ahead without one, as the client's would. */
async function askHelper(
  helper: string,
  serveraddress: string,
  { env, signal }: LoginSearch,
): Promise<Secrets | undefined> {
  const answer = await program(`docker-credential-${helper}`, env)
    .run(["get"], { stdin: serveraddress, signal })
    .then((output) => HelperAnswer.parse(parseRecords(output)[0]))
    .catch(() => undefined);
  signal?.throwIfAborted();
  if (answer?.Username === "<token>") return { identitytoken: answer.Secret };
  return answer && { username: answer.Username, password: answer.Secret };
}
