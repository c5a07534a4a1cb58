import { readFile, stat } from "node:fs/promises";
import { parseDocument } from "yaml";
import { z } from "zod";
import { decodeText } from "../../base/text.ts";
import { candidateFiles, type KubeconfigTarget } from "./paths.ts";

const schema = z.object({
  "current-context": z.string().nullish(),
  contexts: z
    .array(z.object({ name: z.string(), context: z.object({ cluster: z.string().optional() }).nullish() }))
    .nullish(),
});

/** kubectl's current context, if it has one. As there, the first file to say a thing wins. */
export async function readCurrentContext(
  target: KubeconfigTarget,
): Promise<{ name: string; cluster: string | undefined } | undefined> {
  const configs = await Promise.all(candidateFiles(target).map((file) => read(file).catch(() => undefined)));
  const name = configs.map((config) => config?.["current-context"]).find(Boolean);
  if (!name) return undefined;
  const entry = configs.flatMap((config) => config?.contexts ?? []).find((each) => each.name === name);
  return { name, cluster: entry?.context?.cluster };
}

/** Rejects for a file that kubectl could not use either. */
async function read(file: string): Promise<z.infer<typeof schema> | undefined> {
  if (!(await stat(file)).isFile()) return undefined;
  return schema.parse(parseDocument(decodeText(await readFile(file)) ?? "").toJS());
}
