// A synthetic node. Its listings follow the columns and labels that ctr 2.3 prints.
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { extract } from "tar-stream";
import type { ClusterAccess, Node } from "../../../src/contract/cluster.ts";
import { loadImageArchive, loadImages } from "../../../src/kernel/commands/images.ts";
import { fakeProvider } from "../../../../provider-kit/src/testing/index.ts";
import type { Bytes, Cancel, Command, Provider } from "../../../src/contract/provider/index.ts";
import type { Scope } from "../../../src/kernel/context/context.ts";
import { digest } from "./archives.ts";

const CONFIG_V3 = 'version = 3\n[plugins."io.containerd.cri.v1.images"]\nsnapshotter = "overlayfs"\n';

interface Options {
  machine?: string;
  containerdConfig?: string;
  help?: string;
  running?: boolean;
}

export function fakeNode(name: string, options: Options = {}) {
  const {
    machine = "x86_64",
    containerdConfig = CONFIG_V3,
    help = "   --local  Run import locally",
    running = true,
  } = options;
  const state = {
    content: new Map<string, string>(),
    labels: new Map<string, string[]>(),
    /** Each name's manifest. */
    images: new Map<string, string>(),
    /** The layers of each import. */
    received: [] as string[][],
    importArgv: [] as readonly string[],
    unpackError: "",
    /** An import reads nothing until this resolves. */
    gate: Promise.resolve(),
  };
  const manifestOf = (target: string) =>
    JSON.parse(state.content.get(target) ?? "") as {
      config: { digest: string };
      layers: { digest: string }[];
    };

  async function importArchive(argv: readonly string[], stdin: Bytes) {
    state.importArgv = argv;
    await state.gate;
    const entries = extract();
    Readable.from(stdin)
      .on("error", (error) => entries.destroy(error))
      .pipe(entries as never);
    const layers: string[] = [];
    state.received.push(layers);
    let index = "";
    for await (const entry of entries) {
      const text = (await buffer(entry as Bytes)).toString();
      if (entry.header.name === "index.json") index = text;
      else state.content.set(digest(text), text);
      if (!text.startsWith("{")) layers.push(text);
    }
    const snapshotter = argv.find((word) => word.startsWith("--snapshotter="))?.split("=")[1];
    for (const { digest: target, annotations } of JSON.parse(index).manifests) {
      const { config, layers } = manifestOf(target);
      const children = [config, ...layers].map((child) => child.digest);
      state.images.set(annotations["io.containerd.image.name"], target);
      state.labels.set(
        target,
        children.map((child, at) => `containerd.io/gc.ref.content.${at}=${child}`),
      );
      if (state.unpackError) return state.unpackError;
      if (!children.every((child) => state.content.has(child))) return "ctr: content digest: not found";
      state.labels.set(config.digest, [`containerd.io/gc.ref.snapshot.${snapshotter}=${digest("chain")}`]);
    }
    return "";
  }

  function survey() {
    const images = [...state.images].map(
      ([ref, target]) => `${ref}  application/json ${target} 1.0 KiB linux/amd64 -\n`,
    );
    const content = [...state.content.keys()].map(
      (id) => `${id}\t1kB\t2 seconds\t${state.labels.get(id)?.join() ?? "-"}\n`,
    );
    return [
      `${machine}\n`,
      containerdConfig,
      `${help}\n`,
      `REF TYPE DIGEST\n${images.join("")}`,
      `DIGEST\tSIZE\n${content.join("")}`,
    ].join("--kindred--\n");
  }

  const node = {
    name,
    running,
    async exec({ argv, stdin }: Command, { signal }: Cancel) {
      const aborted = new Promise<never>((_, reject) =>
        signal?.addEventListener("abort", () => reject(signal.reason)),
      );
      const stderr = await Promise.race([importArchive(argv, stdin as Bytes), aborted]);
      return { exitCode: stderr ? 1 : 0, stdout: "", stderr };
    },
    async run({ argv }: Command) {
      const [, , , verb, ...rest] = argv;
      if (argv[0] === "sh") return survey();
      if (verb === "rm") for (const ref of rest) state.images.delete(ref);
      if (verb === "tag") for (const ref of rest.slice(2)) state.images.set(ref, state.images.get(rest[1]));
      if (verb === "label") state.labels.get(rest[0])?.push(rest[1]);
      return "";
    },
  };
  /** The ID of the image behind each name. */
  const ids = () =>
    Object.fromEntries([...state.images].map(([ref, target]) => [ref, manifestOf(target).config.digest]));
  return Object.assign(state, { node: node as unknown as Node, ids });
}

export function clusterOf(nodes: { node: Node }[], provider?: Provider) {
  const engine = { ...fakeProvider(), ...provider };
  const access = { name: "test", internalNodes: async () => nodes.map(({ node }) => node) } as ClusterAccess;
  const scope: Scope = { env: {}, addons: [], provider: async () => engine };
  return {
    loadImages: (references, options = {}) => loadImages(access, scope, { ...options, references }),
    loadImageArchive: (archive, options = {}) => loadImageArchive(access, scope, { ...options, archive }),
  };
}
