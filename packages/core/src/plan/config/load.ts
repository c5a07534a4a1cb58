import type { Emit } from "../../base/events.ts";
import type { Addon } from "../../contract/addon.ts";
import type { Config } from "../../contract/config.ts";
import type { ConfigOptions, ConfigSource } from "../../contract/operations.ts";
import { LimitError } from "../yaml/limits.ts";
import { overlay, treeFromValue } from "../yaml/tree.ts";
import { resolveCluster } from "./cluster.ts";
import { resolveExtensions } from "./extensions.ts";
import { checkHeader, CLUSTER_HEADER, type Documents, findDocuments } from "./find-documents.ts";
import { Place, Problems } from "./problems.ts";
import { decodeConfig, readConfigFile } from "./source.ts";

interface LoadConfigOptions extends ConfigOptions {
  readonly addons: readonly Addon[];
  readonly emit: Emit;
  /** The name of a cluster for which nothing else gives one. */
  readonly defaultName?: string;
}

/** Reads and checks a config, and applies overrides and defaults. Rejects with one `INVALID_CONFIG` for all faults. */
export async function loadConfig(options: LoadConfigOptions): Promise<Config> {
  const problems = await openSource(options.config);
  const documents = readDocuments(options, problems);
  const cluster = resolveCluster(new Place(problems, documents.cluster), options);
  const extensions = await resolveExtensions(
    new Place(problems, documents.extensions),
    cluster,
    options.addons,
  );
  problems.report(options.emit);
  return { cluster, extensions };
}

async function openSource(source: ConfigSource | undefined): Promise<Problems> {
  if (source === undefined || "object" in source) return new Problems("config");
  const label = "file" in source ? source.file : (source.label ?? "config");
  const content = "file" in source ? await readConfigFile(source.file) : source.text;
  return new Problems(label, decodeConfig(content, label));
}

function readDocuments({ config, extensions = {} }: ConfigOptions, problems: Problems): Documents {
  try {
    let documents: Documents = {};
    if (config !== undefined && "object" in config) {
      const cluster = treeFromValue({ ...CLUSTER_HEADER, ...config.object });
      if (checkHeader(new Place(problems, cluster), CLUSTER_HEADER)) documents = { cluster };
    } else if (config !== undefined) {
      documents = findDocuments(problems);
    }
    return { ...documents, extensions: overlay(documents.extensions, treeFromValue(extensions)) };
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    problems.error(error.offset, error.message);
    throw problems.toError();
  }
}
