import type { Emit } from "../../base/events.ts";
import type { Step } from "../../base/steps/runner.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import { addonImages } from "../../plan/addon-needs.ts";
import { pullImage } from "../pull-image.ts";
import type { Provisioning } from "./node.ts";

/** Puts the images that the cluster's addons need on new nodes. */
export function addonImagesStep(
  { scope, provider, engine }: Pick<Provisioning, "scope" | "provider" | "engine">,
  config: Config,
  nodes: () => readonly Node[],
): Step {
  const references = addonImages(scope.addons, config, engine);
  return {
    id: "addon-images",
    title: "Loading the addons' images",
    skip: references.length === 0,
    async run({ signal, emit, progress }) {
      for (const image of references) await pullImage(provider, image, { signal, onProgress: progress });
      const { sendImages } = await import("../images/send-images.ts");
      const quietly: Emit = (event) =>
        emit(event.type === "info" ? { ...event, type: "debug", level: 1 } : event);
      await sendImages(nodes(), { engine: provider, references }, { signal, emit: quietly });
    },
  };
}
