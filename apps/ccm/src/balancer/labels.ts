/** `NAMESPACE/NAME` of the Service that a container serves. */
export const SERVICE_LABEL = "io.kindred.ccm.service";
/** The form of the container, for a later manager that adopts it. */
export const VERSION_LABEL = "io.kindred.ccm.version";
/** An IPv4 address that a balancer adds to its own interface, where the engine would not fix one. */
export const EXTRA_ADDRESS_LABEL = "io.kindred.ccm.extra-address";
/** The digest of the request that a publisher was created for. */
export const REQUEST_LABEL = "io.kindred.ccm.request";
