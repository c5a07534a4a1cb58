/** What each code of this package means. docs/reference/errors.md is written from this. */
export const ERROR_CODES = {
  CLOUD_PROVIDER_FAILED: "The cloud controller manager did not start.",
  LEASE_LOST: "The cloud controller manager could not renew its Lease.",
  STOPPED: "The cloud controller manager was asked to stop.",
  TIMEOUT: "The cloud controller manager had no answer in time.",
};
