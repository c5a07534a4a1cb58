/** What each code of this package means. docs/reference/errors.md is written from this. */
export const ERROR_CODES = {
  STORAGE_CLASS_EXISTS: "The cluster has a StorageClass `shared` already, with another provisioner.",
};
