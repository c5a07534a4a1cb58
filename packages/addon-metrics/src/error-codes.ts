/** What each code of this package means. docs/reference/errors.md is written from this. */
export const ERROR_CODES = {
  METRICS_CONFLICT: "The cluster has a metrics API already, which kindred did not install.",
  METRICS_FAILED: "metrics-server does not start, or a node cannot sign its kubelet's certificate.",
};
