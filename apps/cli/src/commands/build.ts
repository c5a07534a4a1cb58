import { Option } from "@commander-js/extra-typings";
import type { SourceType } from "@kindred/core";
import type { Cli } from "../context.ts";

/** `config images` prints one to a line, and its output may be passed whole. */
function parseImages(text: string, earlier: readonly string[] = []): string[] {
  return [
    ...earlier,
    ...text
      .split(/[,\r\n]/)
      .map((each) => each.trim())
      .filter(Boolean),
  ];
}

/** A file's name may hold a comma. */
function collect(file: string, earlier: readonly string[] | undefined): string[] {
  return [...(earlier ?? []), file].filter(Boolean);
}

export function registerBuild(cli: Cli): void {
  cli
    .command("build node-image")
    .description(
      "Build a node image from a Kubernetes release, tarball or checkout, or add to a finished one",
    )
    .argument(
      "[source]",
      "a version, ci/latest, a server tarball or its URL, or a checkout (default: the nearest)",
    )
    .option("--type <type>", "url, file, release, ci or source (default: what the source looks like)")
    .option("--image <name>", 'the new image\'s name; "kindest/node:latest" unless given')
    .option("--base-image <name>", "the image to add Kubernetes to (default: kindest/base)")
    .option("--arch <architecture>", "amd64 or arm64 (default: the engine's)")
    .option("--from <node-image>", "a finished node image to start from")
    .option("--preload <name>", "an image or archive for every node to have; may be repeated", parseImages)
    .option("--ca-certificate <file>", "certificates for every node to trust; may be repeated", collect)
    .addOption(
      new Option("--mirror <url>", "a site to download from, in place of https://dl.k8s.io").env(
        "KINDRED_KUBERNETES_MIRROR",
      ),
    )
    .action(async (source, { type, caCertificate, ...flags }) => {
      const kindred = await cli.kindred({ addons: false });
      const { image, kubernetesVersion } = await kindred.buildNodeImage({
        ...flags,
        source,
        type: type as SourceType | undefined,
        caCertificates: caCertificate,
        ...cli.call,
      });
      cli.info(`Image "${image}" build completed, with Kubernetes ${kubernetesVersion}. Use it with:\n`);
      cli.info(`kindred create cluster --image ${image}`);
    });
}
