import { KindredError } from "../base/errors.ts";
import type { CreateOptions } from "../contract/operations.ts";
import { parseKubernetesVersion } from "./kubeadm/version.ts";

/** The images that came with kind's releases, newest first. Tags get pushed again, so each has its digest. */
export const PUBLISHED_IMAGES: ReadonlyMap<string, string> = new Map([
  ["v1.37.0", "a1ed56cfb0e7b93589bdf97c8cd566405a265939e3620fc4f5de89adff580ae5"],
  ["v1.36.4", "099e049362a1526b2db71494e1947aae99bd16290d7c895f2b7ea312e3cbfaed"],
  ["v1.36.1", "3489c7674813ba5d8b1a9977baea8a6e553784dab7b84759d1014dbd78f7ebd5"],
  ["v1.35.8", "07b2536e30b803ed61d1677a79df6115f798ce64c80f9e22f6ed45afd09323c0"],
  ["v1.35.5", "ce977ae6d65918d0b58a5f8b5e940429c2ce42fa3a5619ec2bbc60b949c0ac95"],
  ["v1.35.0", "452d707d4862f52530247495d180205e029056831160e22870e37e3f6c1ac31f"],
  ["v1.34.11", "44e222ee2132dab25ff87301682f89eb82c7880ea3a1bf543bfe9708fd08d67d"],
  ["v1.34.8", "02722c2dedddcfc00febf5d27fbeb9b7b2c14294c82109ff4a85d89ac9ba3256"],
  ["v1.33.12", "3f5c8443c620245e4d355cfe09e96a91ead32ceaa569d3f1ca9edf0cb2fe2ff4"],
  ["v1.32.11", "5fc52d52a7b9574015299724bd68f183702956aa4a2116ae75a63cb574b35af8"],
  ["v1.31.14", "6f86cf509dbb42767b6e79debc3f2c32e4ee01386f0489b3b2be24b0a55aac2b"],
  ["v1.30.13", "397209b3d947d154f6641f2d0ce8d473732bd91c87d9575ade99049aa33cd648"],
  ["v1.29.14", "8703bd94ee24e51b778d5556ae310c6c0fa67d761fae6379c8e0bb480e6fea29"],
  ["v1.28.15", "a7c05c7ae043a0b8c818f5a06188bc2c4098f6cb59ca7d1856df00375d839251"],
  ["v1.27.16", "2d21a61643eafc439905e18705b8186f3296384750a835ad7a005dceb9546d20"],
  ["v1.26.15", "c79602a44b4056d7e48dc20f7504350f1e87530fe953428b792def00bc1076dd"],
  ["v1.25.16", "6110314339b3b44d10da7d27881849a87e092124afab5956f2e10ecdb463b025"],
]);

/** Puts the published image in the place of `kubernetesVersion`. A restore refuses either by itself. */
export function withChosenImage(options: CreateOptions): CreateOptions {
  const { kubernetesVersion, ...rest } = options;
  if (!kubernetesVersion || options.fromSnapshot !== undefined) return options;
  if (!options.image) return { ...rest, image: publishedImage(kubernetesVersion) };
  throw new KindredError("INVALID_ARGUMENT", "both an image and a Kubernetes version are given", {
    remedy: "The image decides the version, so leave out one of them.",
  });
}

/** A minor version, such as `1.34`, gets its newest patch. */
function publishedImage(wanted: string): string {
  const { text, major, minor } = parseKubernetesVersion(wanted.toLowerCase());
  const anyPatch = /^v?\d+\.\d+$/i.test(wanted.trim());
  for (const [version, digest] of PUBLISHED_IMAGES) {
    if (anyPatch ? version.startsWith(`v${major}.${minor}.`) : version === text)
      return `kindest/node:${version}@sha256:${digest}`;
  }
  const known = [...PUBLISHED_IMAGES.keys()].map((version) => version.slice(1)).join(", ");
  const own = `kindest/node:${text.replace("+", "_")}`;
  throw new KindredError("UNKNOWN_VERSION", `kindred knows no image of Kubernetes ${wanted.trim()}`, {
    remedy:
      `It knows ${known}.\n` +
      `For another, run "kindred build node-image ${text} --image ${own}", and pass --image ${own}.`,
  });
}
