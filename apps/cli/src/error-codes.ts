/** What each code of this package means. docs/reference/errors.md is written from this. */
export const ERROR_CODES = {
  CHECKS_FAILED: "A check of `doctor` failed.",
  DELETE_FAILED: "`delete clusters` could not delete one of them.",
  INVALID_OPTION: "A flag does not apply to a subcommand of `doctor`.",
  SHIM_FAILED: "The `kind` shim could not be written.",
  SHIM_REFUSED: "Another program named `kind` is in the shim's place.",
  USAGE: "The command line is wrong.",
};
