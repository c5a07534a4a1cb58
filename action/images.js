// Which node image a job gets. The pre step has no kindred to ask.
import { text } from "./inputs.js";

/** helm/kind-action's default, so that a workflow keeps its Kubernetes when it swaps the one for the other. */
const DEFAULT_KIND = "v0.31.0";

/** The default image of each release of kind, by its minor version. @type {Record<string, string>} */
export const IMAGE_OF_KIND = {
  15: "v1.25.0@sha256:428aaa17ec82ccde0131cb2d1ca6547d13cf5fdabcc0bbecf749baa935387cbf",
  16: "v1.25.2@sha256:9be91e9e9cdf116809841fc77ebdb8845443c4c72fe5218f3ae9eb57fdb4bace",
  17: "v1.25.3@sha256:f52781bc0d7a19fb6c405c2af83abfeb311f130707a0e219175677e366cc45d1",
  18: "v1.26.3@sha256:61b92f38dff6ccc29969e7aa154d34e38b89443af1a2c14e6cfbd2df6419c66f",
  19: "v1.27.1@sha256:b7d12ed662b873bd8510879c1846e87c7e676a79fefc93e17b2a52989d3ff42b",
  20: "v1.27.3@sha256:3966ac761ae0136263ffdb6cfd4db23ef8a83cba8a463690e98317add2c9ba72",
  21: "v1.29.1@sha256:a0cc28af37cf39b019e2b448c54d1a3f789de32536cb5a5db61a49623e527144",
  22: "v1.29.2@sha256:51a1434a5397193442f0be2a297b488b6c919ce8a3931be0ce822606ea5ca245",
  23: "v1.30.0@sha256:047357ac0cfea04663786a612ba1eaba9702bef25227a794b52890dd8bcd692e",
  24: "v1.31.0@sha256:53df588e04085fd41ae12de0c3fe4c72f7013bba32a20e7325357a1ac94ba865",
  25: "v1.31.2@sha256:18fbefc20a7113353c7b75b5c869d7145a6abd6269154825872dc59c1329912e",
  26: "v1.32.0@sha256:c48c62eac5da28cdadcf560d1d8616cfa6783b58f0d94cf63ad1bf49600cb027",
  27: "v1.32.2@sha256:f226345927d7e348497136874b6d207e0b32cc52154ad8323129352923a3142f",
  // 0.28 gets 0.29's build of the same Kubernetes.
  28: "v1.33.1@sha256:050072256b9a903bd914c0b2866828150cb229cea0efe5892e2b644d5dd3b34f",
  29: "v1.33.1@sha256:050072256b9a903bd914c0b2866828150cb229cea0efe5892e2b644d5dd3b34f",
  30: "v1.34.0@sha256:7416a61b42b1662ca6ca89f02028ac133a309a2a30ba309614e8ec94d976dc5a",
  31: "v1.35.0@sha256:452d707d4862f52530247495d180205e029056831160e22870e37e3f6c1ac31f",
  32: "v1.36.1@sha256:3489c7674813ba5d8b1a9977baea8a6e553784dab7b84759d1014dbd78f7ebd5",
  33: "v1.37.0@sha256:a1ed56cfb0e7b93589bdf97c8cd566405a265939e3620fc4f5de89adff580ae5",
};

/** What kindred's --kubernetes-version chooses from, newest first. A test keeps the two lists equal. */
export const PUBLISHED = [
  "v1.37.0@sha256:a1ed56cfb0e7b93589bdf97c8cd566405a265939e3620fc4f5de89adff580ae5",
  "v1.36.4@sha256:099e049362a1526b2db71494e1947aae99bd16290d7c895f2b7ea312e3cbfaed",
  "v1.36.1@sha256:3489c7674813ba5d8b1a9977baea8a6e553784dab7b84759d1014dbd78f7ebd5",
  "v1.35.8@sha256:07b2536e30b803ed61d1677a79df6115f798ce64c80f9e22f6ed45afd09323c0",
  "v1.35.5@sha256:ce977ae6d65918d0b58a5f8b5e940429c2ce42fa3a5619ec2bbc60b949c0ac95",
  "v1.35.0@sha256:452d707d4862f52530247495d180205e029056831160e22870e37e3f6c1ac31f",
  "v1.34.11@sha256:44e222ee2132dab25ff87301682f89eb82c7880ea3a1bf543bfe9708fd08d67d",
  "v1.34.8@sha256:02722c2dedddcfc00febf5d27fbeb9b7b2c14294c82109ff4a85d89ac9ba3256",
  "v1.33.12@sha256:3f5c8443c620245e4d355cfe09e96a91ead32ceaa569d3f1ca9edf0cb2fe2ff4",
  "v1.32.11@sha256:5fc52d52a7b9574015299724bd68f183702956aa4a2116ae75a63cb574b35af8",
  "v1.31.14@sha256:6f86cf509dbb42767b6e79debc3f2c32e4ee01386f0489b3b2be24b0a55aac2b",
  "v1.30.13@sha256:397209b3d947d154f6641f2d0ce8d473732bd91c87d9575ade99049aa33cd648",
  "v1.29.14@sha256:8703bd94ee24e51b778d5556ae310c6c0fa67d761fae6379c8e0bb480e6fea29",
  "v1.28.15@sha256:a7c05c7ae043a0b8c818f5a06188bc2c4098f6cb59ca7d1856df00375d839251",
  "v1.27.16@sha256:2d21a61643eafc439905e18705b8186f3296384750a835ad7a005dceb9546d20",
  "v1.26.15@sha256:c79602a44b4056d7e48dc20f7504350f1e87530fe953428b792def00bc1076dd",
  "v1.25.16@sha256:6110314339b3b44d10da7d27881849a87e092124afab5956f2e10ecdb463b025",
];

/** The image that the input `version` stands for. Another input may make it needless. @returns {string | undefined} */
export function defaultImage() {
  const version = text("version") || DEFAULT_KIND;
  const image = IMAGE_OF_KIND[/^v?0\.(\d+)(\.\d+)?$/.exec(version)?.[1] ?? ""];
  if (image) return `kindest/node:${image}`;
  if (text("node_image") || text("kubernetes_version")) return undefined;
  const known = Object.keys(IMAGE_OF_KIND);
  throw new Error(
    `The input version is ${JSON.stringify(version)}, but must be a release of kind from v0.${known[0]}.0 to ` +
      `v0.${known.at(-1)}.0. Choose one of those, or set kubernetes_version or node_image.`,
  );
}

/** The image of the cluster, as far as the inputs tell. A config may name others. @returns {string | undefined} */
export function chosenImage() {
  if (text("node_image")) return text("node_image");
  const wanted = text("kubernetes_version").replace(/^v/i, "");
  if (!wanted) return text("config") ? undefined : defaultImage();
  const image = PUBLISHED.find((each) => [".", "@"].some((end) => each.startsWith(`v${wanted}${end}`)));
  return image && `kindest/node:${image}`;
}

/** For a job with no cluster yet: the Kubernetes that it will most likely run. @returns {string} */
export function expectedVersion() {
  const images = [chosenImage(), defaultImage(), `:${PUBLISHED[0]}`];
  return /:(v1\.\d+\.\d+)(?![^@\s])/.exec(images.join(" "))?.[1] ?? "";
}
