export interface CredentialsDiagnosis {
  /** No check failed. */
  readonly ok: boolean;
  /** The image's name as plugins receive it. */
  readonly image: string;
  readonly node: string;
  readonly checks: readonly CredentialsCheck[];
}

/** One finding. It holds no secret. */
export interface CredentialsCheck {
  readonly id: "match" | "token" | "kubelet-log" | "run" | "reply" | "pull";
  /** Absent when the finding is about no single provider. */
  readonly provider?: string;
  readonly status: "ok" | "skipped" | "warning" | "failed";
  readonly message: string;
  readonly remedy?: string;
  /** What the plugin wrote to its standard error. */
  readonly stderr?: string;
}
