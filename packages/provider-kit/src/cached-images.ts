import { hasCode, type Provider } from "@kindred/core/provider";

const cachedName = (reference: string): string => reference.replace("@sha256:", "-sha256-");
const pinnedName = (name: string): string => name.replace(/-sha256-([\da-f]{64})(:latest)?$/, "@sha256:$1");

/**
 * An image loses its digest when it is saved to a file and loaded again, and no engine can give it back. So one
 * that is tagged `NAME:TAG-sha256-HEX` stands in for a missing `NAME:TAG@sha256:HEX`.
 */
export function withCachedImages(provider: Provider): Provider {
  const { images, containers } = provider;
  const isPinned = (reference: string): boolean => cachedName(reference) !== reference;
  return {
    ...provider,
    images: {
      ...images,
      async inspect(reference, options) {
        const image = await images.inspect(reference, options);
        return image ?? (isPinned(reference) ? images.inspect(cachedName(reference), options) : undefined);
      },
      async *save(references, options) {
        const stored = references.map(async (reference) =>
          isPinned(reference) && !(await images.inspect(reference, options))
            ? cachedName(reference)
            : reference,
        );
        yield* images.save(await Promise.all(stored), options);
      },
    },
    containers: {
      ...containers,
      async create(spec, options) {
        try {
          return await containers.create(spec, options);
        } catch (error) {
          const image = cachedName(spec.image);
          if (
            !isPinned(spec.image) ||
            !hasCode(error, "NOT_FOUND") ||
            !(await images.inspect(image, options))
          )
            throw error;
          return containers.create({ ...spec, image }, options);
        }
      },
      inspect: async (names, options) =>
        (await containers.inspect(names, options)).map((found) => ({
          ...found,
          image: pinnedName(found.image),
        })),
    },
  };
}
