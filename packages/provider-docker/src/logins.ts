import { parseRecords, program, type Cancel } from "@kindred/provider-kit";
import * as z from "zod/mini";
import { readClientConfig, type Environment } from "./settings.ts";

const DOCKER_HUB = "https://index.docker.io/v1/";
const Stored = z.object({ Username: z.string(), Secret: z.string() });

/** What `docker login` has stored for an image's registry, as the Engine API takes it. */
export async function loginFor(
  reference: string,
  env: Environment,
  { signal }: Cancel,
): Promise<object | undefined> {
  const [first = "", ...path] = reference.split("/");
  const isNamed =
    path.length > 0 && /[.:A-Z]|^localhost$/.test(first) && !/^(index\.)?docker\.io$/.test(first);
  const serveraddress = isNamed ? first : DOCKER_HUB;
  const { auths, credHelpers, credsStore } = await readClientConfig(env);

  const helper = credHelpers?.[serveraddress] ?? credsStore;
  if (helper) {
    // A helper fails when it holds no login. The pull then goes ahead without one, as the client's would.
    const stored = await program(`docker-credential-${helper}`, env)
      .run(["get"], { stdin: serveraddress, signal })
      .then((output) => Stored.parse(parseRecords(output)[0]))
      .catch(() => undefined);
    signal?.throwIfAborted();
    if (stored?.Username === "<token>") return { serveraddress, identitytoken: stored.Secret };
    return stored && { serveraddress, username: stored.Username, password: stored.Secret };
  }

  const [, entry] = Object.entries(auths ?? {}).find(([key]) => hostOf(key) === hostOf(serveraddress)) ?? [];
  const [username, ...password] = Buffer.from(entry?.auth ?? "", "base64")
    .toString()
    .split(":");
  return (
    entry && { serveraddress, username, password: password.join(":"), identitytoken: entry.identitytoken }
  );
}

/** Old clients stored a registry as a URL. */
function hostOf(registry: string): string {
  return registry.replace(/^https?:\/\//, "").replace(/\/.*/, "");
}
