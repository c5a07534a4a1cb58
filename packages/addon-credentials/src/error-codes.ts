/** What each code of this package means. docs/reference/errors.md is written from this. */
export const ERROR_CODES = {
  CHECKS_FAILED: "A check of `doctor credentials` failed.",
  INVALID_CREDENTIAL_PROVIDER: "A credential provider's program or settings cannot work.",
  INVALID_IMAGE:
    "The image given to `doctor credentials` is not an image's name. Compare INVALID_IMAGE_REFERENCE.",
  KUBELET_NOT_RUNNING: "`doctor credentials` found no running kubelet.",
};
