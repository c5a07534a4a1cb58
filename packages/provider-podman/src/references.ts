import type { Images, NewImage } from "@kindred/provider-kit";

/** podman refuses a reference with both a tag and a digest. The digest decides anyway. */
export function withoutRedundantTag(reference: string): string {
  return reference.replace(/:[^:/@]+(?=@)/, "");
}

/** Reads a short name as docker does. podman would search its configured registries, or ask. */
function qualified(reference: string): string {
  const [first = "", ...rest] = reference.split("/");
  if (rest.length === 0) return `docker.io/library/${reference}`;
  return first === "localhost" || /[.:]/.test(first) ? reference : `docker.io/${reference}`;
}

/** podman drops an image's stop signal from a commit that changes anything else. */
export function restateStopSignal({ stopSignal }: NewImage): string[] {
  return [`STOPSIGNAL ${stopSignal}`];
}

/** Only new names are qualified, so that a short name still finds an image that was built here. */
export function podmanImages(images: Images): Images {
  return {
    ...images,
    commit: async (container, image, options) =>
      images.commit?.(container, { ...image, reference: qualified(image.reference) }, options),
    inspect: (reference, options) => images.inspect(withoutRedundantTag(reference), options),
    pull: (reference, options) => images.pull(qualified(withoutRedundantTag(reference)), options),
    save: (references, options) => images.save(references.map(withoutRedundantTag), options),
  };
}
