import { KindredError, type AddonContext, type Cancel, type Node, type NodeFile } from "@kindred/core";
import { z } from "zod";
import type { Prerequisite } from "./executable.ts";
import { kubeletConfig } from "./kubelet-config.ts";
import type { PluginFile } from "./plugin-file.ts";
import { nameOf, PROTOCOL_V1, type Settings } from "./settings.ts";
import { TOKEN_GATE } from "./tokens.ts";

const MANIFEST_PATH = "/etc/kindred/credential-providers/prerequisites.json";

const manifestSchema = z.object({
  version: z.literal(1),
  tokenGate: z.boolean(),
  needs: z.array(
    z.object({ plugin: z.string(), kind: z.enum(["loader", "interpreter"]), program: z.string() }),
  ),
});
type Manifest = z.output<typeof manifestSchema>;

/** Records what the plugins need of a node, since nodes may be added when the originals are gone. */
export function manifestFile(plugins: readonly PluginFile[], tokenGate: boolean): NodeFile {
  const needs = plugins.flatMap(({ name, needs }) => needs.map((need) => ({ plugin: name, ...need })));
  return {
    path: MANIFEST_PATH,
    content: JSON.stringify({ version: 1, tokenGate, needs } satisfies Manifest),
  };
}

/** Refuses a node whose kubelet could not use the plugins, and fits the config to its version. */
export async function checkNode(node: Node, { settings, signal }: AddonContext<Settings>): Promise<void> {
  if (settings.length === 0) return;
  const [manifestText, version] = await Promise.all([
    node.run({ argv: ["cat", MANIFEST_PATH] }, { signal }),
    node.run({ argv: ["cat", "/kind/version"] }, { signal }),
  ]);
  const manifest = manifestSchema.parse(JSON.parse(manifestText));
  const minor = Number(/^v?1\.(\d+)/.exec(version)?.[1] ?? Infinity);
  checkVersion(settings, minor, manifest.tokenGate);
  await checkPrerequisites(node, manifest.needs, { signal });
  // Its copy may be from a node of another version, or from before an upgrade.
  await node.writeFiles([kubeletConfig(settings, minor)], { signal });
}

function checkVersion(settings: Settings, minor: number, tokenGate: boolean): void {
  for (const plugin of settings) {
    const refusal = (feature: string, remedy: string): KindredError =>
      new KindredError(
        "INVALID_CREDENTIAL_PROVIDER",
        `The credential provider "${nameOf(plugin)}" uses ${feature}, which this Kubernetes 1.${minor} lacks`,
        { remedy },
      );
    if (plugin.tokenAttributes && minor < (tokenGate ? 33 : 34)) {
      throw refusal(
        "tokenAttributes",
        `Use Kubernetes 1.34 or later, or 1.33 with the feature gate ${TOKEN_GATE}.`,
      );
    }
    if (plugin.apiVersion === PROTOCOL_V1 && minor < 26) {
      throw refusal(PROTOCOL_V1, `Use Kubernetes 1.26 or later, or set apiVersion to ${PROTOCOL_V1}beta1.`);
    }
  }
}

const PRINT_MISSING = 'for program; do [ -x "$(command -v "$program")" ] || echo "$program"; done';

async function checkPrerequisites(node: Node, needs: Manifest["needs"], options: Cancel): Promise<void> {
  if (needs.length === 0) return;
  const programs = new Set(needs.map(({ program }) => program));
  const missing = (await node.run({ argv: ["sh", "-c", PRINT_MISSING, "sh", ...programs] }, options)).split(
    "\n",
  );
  const need = needs.find(({ program }) => missing.includes(program));
  if (!need) return;
  throw new KindredError(
    "INVALID_CREDENTIAL_PROVIDER",
    `The credential provider "${need.plugin}" needs the ${need.kind} ${need.program}, which node ${node.name} lacks`,
    { remedy: remedyFor(need) },
  );
}

function remedyFor({ kind, program }: Prerequisite): string {
  if (kind === "interpreter")
    return "Use a sh or bash script or a static binary, or a node image that has the interpreter.";
  const library = program.includes("musl") ? "musl" : "a C library that the node lacks";
  return `It is linked against ${library}. Link it statically (with Go: CGO_ENABLED=0), or against glibc.`;
}
