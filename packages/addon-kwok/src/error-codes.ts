/** What each code of this package means. docs/reference/errors.md is written from this. */
export const ERROR_CODES = {
  INVALID_OPTION: "A setting of simulated nodes is wrong.",
  KWOK_UNAVAILABLE: "The controller of simulated nodes does not run.",
  POD_SUBNET_FULL: "The pod subnet has no room for more nodes.",
};
