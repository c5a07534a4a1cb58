import type { Addon } from "@kindred/core";
import { addon } from "./addon.ts";

export { diagnoseCredentials, type DiagnoseOptions } from "./doctor/diagnose.ts";
export type { CredentialsCheck, CredentialsDiagnosis } from "./doctor/report.ts";

/** The addon behind the `credentialProviders` key of the Extensions document. */
export default function credentialProviders(): Addon {
  return addon;
}
