// A cluster's kubeconfig entry records its engine, since `docker context use` and the like change which one is asked.
import { readFile, stat } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { parse, parseDocument } from "yaml";
import { z } from "zod";
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import { withVariables } from "../../base/programs.ts";
import { decodeText } from "../../base/text.ts";
import { CLUSTER_LABEL, contextName } from "../../contract/names.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { KUBECTL_STYLE } from "../kubeconfig/admin.ts";
import { candidateFiles, type KubeconfigTarget } from "../kubeconfig/paths.ts";
import { chooseProvider } from "../plugins/providers.ts";
import { prunedContainers } from "./notes.ts";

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

/** The engine and the kubeconfig of a call. */
interface InUse {
  readonly provider: Provider;
  readonly target: KubeconfigTarget;
}

/** Adds the recorded engine to a `CLUSTER_NOT_FOUND`, if it is another. That one is not asked, since it may be slow to fail. */
export async function namingOtherEngine(
  notFound: KindredError,
  cluster: string,
  inUse: InUse,
): Promise<KindredError> {
  const [engine] = await otherRecords(cluster, inUse, {});
  if (!engine) return notFound;
  return new KindredError(
    "CLUSTER_NOT_FOUND",
    `${notFound.message} on the engine in use. The kubeconfig says that it was made on ${describe(engine)}`,
    { remedy: "Switch back to that engine, or set its variables for this command." },
  );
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
  { provider, target }: InUse,
  { signal }: Cancel,
): Promise<OtherEngine | undefined> {
  for (const engine of await otherRecords(cluster, { provider, target }, { signal })) {
    const description = describe(engine);
    try {
      const env = withVariables(target.env, engine.variables);
      const other = await chooseProvider({ name: engine.provider, env, signal });
      const nodes = await other.containers.list({ [CLUSTER_LABEL]: cluster }, { signal });
      if (nodes.length > 0 || (await prunedContainers(other, cluster, { signal })).length > 0)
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

async function otherRecords(
  cluster: string,
  { provider, target }: InUse,
  options: Cancel,
): Promise<Engine[]> {
  // A file that cannot be read is reported when its entries are changed.
  const reads = candidateFiles(target).map((file) => recordIn(file, cluster).catch(() => undefined));
  const records = (await Promise.all(reads)).filter((record) => record !== undefined);
  const current = records.length === 0 ? undefined : await engineOf(provider, options);
  return records.filter((record) => !isDeepStrictEqual(record, current));
}

function describe({ provider, variables }: Engine): string {
  const settings = Object.entries(variables).flatMap(([name, value]) => (value ? `${name}=${value}` : []));
  return [provider, settings.join(" ")].filter(Boolean).join(" with ");
}

async function recordIn(file: string, cluster: string): Promise<Engine | undefined> {
  const text = (await stat(file)).isFile() ? decodeText(await readFile(file)) : undefined;
  if (!text?.includes(EXTENSION)) return undefined;
  const { clusters } = Kubeconfig.parse(parse(text, { logLevel: "error" }));
  const extensions = clusters.find(({ name }) => name === contextName(cluster))?.cluster.extensions;
  return Engine.optional().parse(extensions?.find(({ name }) => name === EXTENSION)?.extension);
}
