/** What each code of this package means. docs/reference/errors.md is written from this. */
export const ERROR_CODES = {
  INGRESS_ABSENT: "The cluster was created without the ingress.",
  INGRESS_FAILED: "The ingress controller does not start, or its CRDs cannot be had.",
};
