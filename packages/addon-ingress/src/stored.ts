import type { Cancel, KubernetesApi } from "@kindred/core";
import { ignoring } from "@kindred/core/internal";

interface Stored {
  readonly metadata: { readonly annotations?: Readonly<Record<string, string>> };
  readonly data: Readonly<Record<string, string>>;
}

/** The object at a path of the API, if there is one. */
export async function readStored(
  api: KubernetesApi,
  path: string,
  { signal }: Cancel,
): Promise<Stored | undefined> {
  return (await api.request({ path }, { signal }).catch(ignoring("NOT_FOUND"))) as Stored | undefined;
}
