// Written from each package's error-codes.ts by `pnpm docs:generate`.
import type { ErrorCode as CoreCode } from "@kindred/core";

export type ErrorCode =
  | CoreCode
  | "CHECKS_FAILED"
  | "INVALID_CREDENTIAL_PROVIDER"
  | "INVALID_IMAGE"
  | "KUBELET_NOT_RUNNING"
  | "INGRESS_ABSENT"
  | "INGRESS_FAILED"
  | "INVALID_OPTION"
  | "KWOK_UNAVAILABLE"
  | "POD_SUBNET_FULL"
  | "METRICS_CONFLICT"
  | "METRICS_FAILED"
  | "REGISTRY_CONFLICT"
  | "REGISTRY_FAILED"
  | "STORAGE_CLASS_EXISTS"
  | "CLOUD_PROVIDER_FAILED"
  | "LEASE_LOST"
  | "STOPPED"
  | "TIMEOUT"
  | "DELETE_FAILED"
  | "SHIM_FAILED"
  | "SHIM_REFUSED"
  | "USAGE";
