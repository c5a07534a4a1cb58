import { KindredError, type Cancel, type Node } from "@kindred/core";
import { parse } from "yaml";
import { z } from "zod";
import { BIN_DIR_FLAG, CONFIG_FLAG } from "../kubelet-config.ts";
import printConfigs from "./scripts/print-configs.sh";

const providerSchema = z.object({
  name: z.string(),
  apiVersion: z.string(),
  matchImages: z.array(z.string()),
  args: z.array(z.string()).nullish(),
  env: z.array(z.object({ name: z.string(), value: z.string().default("") })).nullish(),
  tokenAttributes: z
    .object({
      serviceAccountTokenAudience: z.string(),
      cacheType: z.string().optional(),
      requiredServiceAccountAnnotationKeys: z.array(z.string()).nullish(),
      optionalServiceAccountAnnotationKeys: z.array(z.string()).nullish(),
    })
    .nullish(),
});
export type KubeletProvider = z.output<typeof providerSchema>;

export interface Kubelet {
  /** As `NAME=VALUE`. */
  readonly environment: readonly string[];
  readonly binDirectory: string;
  readonly providers: readonly KubeletProvider[];
}

const PRINT_PROCESS = 'cat "/proc/$(systemctl show --property MainPID --value kubelet)/$1"';

/** Asks the running kubelet, so that providers which were set up by hand are found as well. */
export async function readKubelet(node: Node, options: Cancel): Promise<Kubelet> {
  const readProcess = async (file: string): Promise<string[]> => {
    const { exitCode, stdout } = await node.exec({ argv: ["sh", "-c", PRINT_PROCESS, "sh", file] }, options);
    if (exitCode === 0) return stdout.split("\0").filter(Boolean);
    throw new KindredError("KUBELET_NOT_RUNNING", `The kubelet of node ${node.name} is not running`, {
      remedy: 'Run "kindred export logs", and look in kubelet.log for "Failed to register CRI auth plugins".',
    });
  };
  const [argv, environment] = await Promise.all([readProcess("cmdline"), readProcess("environ")]);
  const config = flagValue(argv, CONFIG_FLAG);
  const binDirectory = flagValue(argv, BIN_DIR_FLAG);
  if (!config || !binDirectory) return { environment, binDirectory: "", providers: [] };

  const texts = await node.run({ argv: ["sh", "-c", printConfigs, "print-configs", config] }, options);
  try {
    const file = z.object({ providers: z.array(providerSchema) });
    const documents = texts.split("\0").filter((text) => text.trim() !== "");
    const providers = documents.flatMap((text) => file.parse(parse(text, { logLevel: "error" })).providers);
    return { environment, binDirectory, providers };
  } catch {
    // The parser's own message would quote the file, which may hold secrets.
    throw new KindredError(
      "INVALID_CREDENTIAL_PROVIDER",
      `${config} on node ${node.name} is not a valid CredentialProviderConfig`,
      {
        remedy: "Correct it before the kubelet next restarts, or the kubelet will not start.",
      },
    );
  }
}

function flagValue(argv: readonly string[], name: string): string | undefined {
  const words = argv.flatMap((word) =>
    word.startsWith(`--${name}=`) ? [`--${name}`, word.slice(name.length + 3)] : word,
  );
  const index = words.lastIndexOf(`--${name}`);
  return index < 0 ? undefined : words[index + 1];
}
