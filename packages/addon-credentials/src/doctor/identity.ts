import type { Cancel, KubernetesApi, Node } from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import { z } from "zod";
import { AUDIENCE_VERB } from "../tokens.ts";
import type { KubeletProvider } from "./kubelet.ts";
import type { CredentialsCheck } from "./report.ts";

export interface Account {
  readonly namespace: string;
  readonly name: string;
}

export interface Identity {
  readonly check: CredentialsCheck;
  /** What the kubelet adds to its request. Absent if it would not run the plugin. */
  readonly fields?: {
    readonly serviceAccountToken: string;
    readonly serviceAccountAnnotations?: Readonly<Record<string, string>>;
  };
}

interface Subject {
  readonly node: string;
  readonly account: Account;
  readonly attributes: NonNullable<KubeletProvider["tokenAttributes"]>;
}

/** The shortest life that the API server grants. */
const TOKEN_SECONDS = 600;
const accountSchema = z.object({
  metadata: z.object({ annotations: z.record(z.string(), z.string()).default({}) }),
});

/** Goes through what the kubelet does before it runs a plugin that takes a service account token. */
export async function obtainIdentity(
  api: KubernetesApi,
  subject: Subject,
  options: Cancel,
): Promise<Identity> {
  const { account, attributes } = subject;
  const audience = attributes.serviceAccountTokenAudience;
  const label = `${account.namespace}/${account.name}`;
  const path = `/api/v1/namespaces/${encodeURIComponent(account.namespace)}/serviceaccounts/${encodeURIComponent(account.name)}`;

  const found = await api.request({ path }, options).catch(ignoring("NOT_FOUND"));
  if (found === undefined)
    return failure(`The service account ${label} does not exist`, "Name the one that your pod uses.");
  const { annotations } = accountSchema.parse(found).metadata;
  const required = attributes.requiredServiceAccountAnnotationKeys ?? [];
  const missing = required.filter((key) => !Object.hasOwn(annotations, key));
  if (missing.length > 0) {
    return failure(
      `The kubelet would silently skip the plugin: the service account ${label} lacks the annotation ${missing.join(", ")}`,
      "Annotate that account, or name the one that your pod uses.",
    );
  }
  if (!(await mayRequest(api, subject, options))) {
    return failure(
      `RBAC does not let node ${subject.node} request tokens for the audience "${audience}"`,
      `Grant the group system:nodes the verb ${AUDIENCE_VERB} on the resource "${audience}".`,
    );
  }

  const body = {
    apiVersion: "authentication.k8s.io/v1",
    kind: "TokenRequest",
    spec: { audiences: [audience], expirationSeconds: TOKEN_SECONDS },
  };
  const reply = await api.request({ method: "POST", path: `${path}/token`, body }, options);
  const keys = [...required, ...(attributes.optionalServiceAccountAnnotationKeys ?? [])];
  const passed = Object.entries(annotations).filter(([key]) => keys.includes(key));
  return {
    check: {
      id: "token",
      status: "ok",
      message: `The node may request a token of ${label} for the audience "${audience}"`,
    },
    fields: {
      serviceAccountToken: z.object({ status: z.object({ token: z.string() }) }).parse(reply).status.token,
      ...(passed.length > 0 && { serviceAccountAnnotations: Object.fromEntries(passed) }),
    },
  };
}

async function mayRequest(
  api: KubernetesApi,
  { node, account, attributes }: Subject,
  options: Cancel,
): Promise<boolean> {
  const spec = {
    user: `system:node:${node}`,
    groups: ["system:nodes", "system:authenticated"],
    resourceAttributes: { verb: AUDIENCE_VERB, resource: attributes.serviceAccountTokenAudience, ...account },
  };
  const body = { apiVersion: "authorization.k8s.io/v1", kind: "SubjectAccessReview", spec };
  const review = await api.request(
    { method: "POST", path: `/apis/${body.apiVersion}/subjectaccessreviews`, body },
    options,
  );
  return z.object({ status: z.object({ allowed: z.boolean() }) }).parse(review).status.allowed;
}

function failure(message: string, remedy: string): Identity {
  return { check: { id: "token", status: "failed", message, remedy } };
}

/** How the API server words a missing grant, before Kubernetes 1.37 and since. */
const DENIALS = ["not found in pod spec volume", "not authorized to request tokens for audience"];

export async function findLoggedDenial(
  node: Node,
  audience: string,
  options: Cancel,
): Promise<CredentialsCheck | undefined> {
  const script = 'journalctl --unit kubelet --output cat --since -10min | grep -F -e "$1" -e "$2"';
  const { stdout } = await node.exec({ argv: ["sh", "-c", script, "sh", ...DENIALS] }, options);
  return explainDenial(stdout, audience);
}

export function explainDenial(log: string, audience: string): CredentialsCheck | undefined {
  const lines = log.split("\n").filter((line) => line.replaceAll("\\", "").includes(`"${audience}"`));
  const denial = DENIALS.find((words) => lines.some((line) => line.includes(words)));
  if (denial === undefined) return undefined;
  const message = `The kubelet recently logged "${denial}". That means RBAC denied it the audience "${audience}"; the pod's spec is not at fault`;
  return { id: "kubelet-log", status: "warning", message };
}
