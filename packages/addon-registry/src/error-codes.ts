/** What each code of this package means. docs/reference/errors.md is written from this. */
export const ERROR_CODES = {
  REGISTRY_CONFLICT: "A registry on that port exists with other settings.",
  REGISTRY_FAILED: "The registry or a cache did not start.",
};
