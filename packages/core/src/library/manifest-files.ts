export { listManifestFiles } from "../features/manifests/find.ts";
