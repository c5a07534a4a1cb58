import type { Step } from "../../base/steps/runner.ts";
import { Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { addonImages } from "../../plan/addon-needs.ts";
import type { Provisioning } from "./node.ts";

type Nodes = () => readonly Node[];

/** Puts the images that the cluster's addons need on new nodes. */
export function addonImagesStep(
  { scope, provider, engine }: Pick<Provisioning, "scope" | "provider" | "engine">,
  config: Config,
  nodes: Nodes,
): Step {
  const sources = addonImages(scope.addons, config, engine);
  return { id: "addon-images", title: "Loading the addons' images", ...loading(provider, sources, nodes) };
}

/** Puts the config's `images` on a new cluster's nodes. */
export function configImagesStep(provider: Provider, { extensions }: Config, nodes: Nodes): Step {
  return {
    id: "config-images",
    title: "Loading images",
    ...loading(provider, extensions.images ?? [], nodes),
  };
}

function loading(engine: Provider, sources: readonly string[], nodes: Nodes): Pick<Step, "skip" | "run"> {
  return {
    skip: sources.length === 0,
    run: async (context) =>
      (await import("../images/provide.ts")).provideImages(
        new Work(context).reportingTo(context.progress),
        nodes(),
        { engine, sources },
      ),
  };
}
