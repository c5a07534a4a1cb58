export const KEY = "sharedStorage";
export const CLASS_NAME = "shared";
export const PROVISIONER = "kindred.internal/shared-storage";
/** Where every node mounts the engine's volume. PersistentVolumes hold this path, so it must not change. */
export const ROOT = "/shared-storage";
