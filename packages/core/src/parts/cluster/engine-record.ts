// A cluster's kubeconfig entry records its engine, since `docker context use` and the like change which one is asked.
import { readFile, stat } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { parse, parseDocument } from "yaml";
import { z } from "zod";
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, messageOf } from "../../base/errors.ts";
import { withVariables } from "../../base/programs.ts";
import { decodeText } from "../../base/text.ts";
import { CLUSTER_LABEL, contextName } from "../../contract/names.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { KUBECTL_STYLE } from "../kubeconfig/admin.ts";
import { candidateFiles, type KubeconfigTarget } from "../kubeconfig/paths.ts";
import { chooseProvider } from "../plugins/providers.ts";

const EXTENSION = "io.kindred.engine.v1";
const URL_WITH_PASSWORD = /:\/\/[^/@]*:[^/@]*@/;

const Engine = z.object({ provider: z.string(), variables: z.record(z.string(), z.string()) });
type Engine = z.infer<typeof Engine>;

const Extensions = z.array(z.object({ name: z.string(), extension: z.unknown() }));
const Kubeconfig = z.object({
  clusters: z.array(z.object({ name: z.string(), cluster: z.object({ extensions: Extensions.nullish() }) })),
});

async function engineOf(provider: Provider, options: Cancel): Promise<Engine | undefined> {
  const location = await provider.locate?.(options);
  return location && { provider: provider.name, variables: location.variables };
}

/** Adds the record to a kubeconfig that holds one cluster. */
export async function withEngineRecord(
  kubeconfig: string,
  provider: Provider,
  options: Cancel,
): Promise<string> {
  const extension = await engineOf(provider, options);
  if (!extension || URL_WITH_PASSWORD.test(Object.values(extension.variables).join("/"))) return kubeconfig;
  const document = parseDocument(kubeconfig, KUBECTL_STYLE);
  document.setIn(["clusters", 0, "cluster", "extensions"], [{ extension, name: EXTENSION }]);
  return document.toString(KUBECTL_STYLE);
}

export interface OtherEngine {
  /** Such as `docker with DOCKER_CONTEXT=colima`. */
  readonly description: string;
  /** Why it could not be asked. Without this, it holds the cluster. */
  readonly silence?: string;
}

/** The engine that the cluster's entries belong to, if that is not this provider's and may still hold the cluster. */
export async function otherEngineOf(
  cluster: string,
  { provider, target }: { readonly provider: Provider; readonly target: KubeconfigTarget },
  { signal }: Cancel,
): Promise<OtherEngine | undefined> {
  for (const file of candidateFiles(target)) {
    // A file that cannot be read is reported when its entries are removed.
    const engine = await recordIn(file, cluster).catch(() => undefined);
    if (!engine || isDeepStrictEqual(engine, await engineOf(provider, { signal }))) continue;
    const settings = Object.entries(engine.variables).flatMap(([name, value]) =>
      value ? `${name}=${value}` : [],
    );
    const description = [engine.provider, settings.join(" ")].filter(Boolean).join(" with ");
    try {
      const env = withVariables(target.env, engine.variables);
      const other = await chooseProvider({ name: engine.provider, env, signal });
      if ((await other.containers.list({ [CLUSTER_LABEL]: cluster }, { signal })).length > 0)
        return { description };
    } catch (error) {
      signal?.throwIfAborted();
      const isGone =
        hasCode(error, "PROVIDER_NOT_FOUND", "ENGINE_UNAVAILABLE") &&
        !(error as { installed?: boolean }).installed;
      if (!isGone) return { description, silence: messageOf(error) };
    }
  }
  return undefined;
}

async function recordIn(file: string, cluster: string): Promise<Engine | undefined> {
  const text = (await stat(file)).isFile() ? decodeText(await readFile(file)) : undefined;
  if (!text?.includes(EXTENSION)) return undefined;
  const { clusters } = Kubeconfig.parse(parse(text, { logLevel: "error" }));
  const extensions = clusters.find(({ name }) => name === contextName(cluster))?.cluster.extensions;
  return Engine.optional().parse(extensions?.find(({ name }) => name === EXTENSION)?.extension);
}
