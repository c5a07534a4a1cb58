import { KindredError, type Cancel, type ClusterAccess, type Node } from "@kindred/core";
import { mismatch, repositoryOf, whyUnmatchable } from "../patterns.ts";
import { findLoggedDenial, obtainIdentity, type Account, type Identity } from "./identity.ts";
import { readKubelet, type Kubelet, type KubeletProvider } from "./kubelet.ts";
import { tryPull } from "./pull.ts";
import { judgeReply, type Credential } from "./reply.ts";
import type { CredentialsCheck, CredentialsDiagnosis } from "./report.ts";
import { judgeRun, runPlugin } from "./run.ts";
import { Secrets } from "./secrets.ts";

export interface DiagnoseOptions extends Cancel {
  /** The node to work in. Defaults to the first control plane. */
  readonly node?: string | undefined;
  /** Whose token plugins with `tokenAttributes` receive. Defaults to `default`. */
  readonly serviceAccount?: string | undefined;
  /** That account's namespace. Defaults to `default`. */
  readonly namespace?: string | undefined;
}

const TRUST_THE_CA =
  "List that authority's certificate under caCertificates, and run `kindred update cluster --config FILE`.";

interface Case {
  readonly cluster: ClusterAccess;
  readonly node: Node;
  readonly kubelet: Kubelet;
  readonly reference: string;
  readonly repository: string;
  readonly account: Account;
  readonly secrets: Secrets;
  readonly options: Cancel;
}

/** Does what a kubelet does to pull `image`, and reports on each step. The result holds no secret. */
export async function diagnoseCredentials(
  cluster: ClusterAccess,
  image: string,
  { signal, node: nodeName, serviceAccount = "default", namespace = "default" }: DiagnoseOptions = {},
): Promise<CredentialsDiagnosis> {
  const repository = repositoryOf(image);
  if (repository === undefined) {
    throw new KindredError("INVALID_IMAGE", "That is not the name of an image", {
      remedy: "Write it as in a pod's spec, such as registry.example:5000/team/app:1.0.",
    });
  }
  const options = { signal };
  const node = await chooseNode(cluster, nodeName, options);
  const kubelet = await readKubelet(node, options);
  const secrets = new Secrets();
  const account = { namespace, name: serviceAccount };
  const found = await examine({
    cluster,
    node,
    kubelet,
    reference: image,
    repository,
    account,
    secrets,
    options,
  });
  const checks = found.map(({ stderr, ...check }) => ({
    ...check,
    ...(stderr && { stderr: secrets.hideAll(stderr) }),
  }));
  return {
    ok: checks.every(({ status }) => status !== "failed"),
    image: repository,
    node: node.name,
    checks,
  };
}

async function chooseNode(cluster: ClusterAccess, name: string | undefined, options: Cancel): Promise<Node> {
  const nodes = await cluster.internalNodes(options);
  const node = nodes.find((candidate) => name === undefined || candidate.name === name);
  if (!node) {
    throw new KindredError("NODE_NOT_FOUND", `Cluster "${cluster.name}" has no node "${name ?? ""}"`, {
      remedy: `Choose from: ${nodes.map((candidate) => candidate.name).join(", ")}.`,
    });
  }
  if (!node.running) {
    throw new KindredError("NOT_RUNNING", `Node ${node.name} is stopped`, {
      remedy: `Run "kindred start cluster --name ${cluster.name}".`,
    });
  }
  return node;
}

async function examine(subject: Case): Promise<CredentialsCheck[]> {
  const { providers } = subject.kubelet;
  const checks: CredentialsCheck[] = [];
  for (const provider of providers) {
    for await (const check of examineProvider(subject, provider))
      checks.push({ ...check, provider: provider.name });
  }
  if (checks.some(({ id, status }) => id === "match" && status === "ok")) return checks;
  const message =
    providers.length === 0
      ? "The kubelet has no credential providers"
      : `No provider matches ${subject.repository}`;
  const remedy =
    "Add a matching entry under credentialProviders, and run `kindred update cluster --config FILE`.";
  const pull = await judgePull(subject);
  // The registry was never asked, so nothing says that it wants credentials.
  if (pull.remedy === TRUST_THE_CA) return [...checks, { id: "match", status: "skipped", message }, pull];
  return [...checks, { id: "match", status: "failed", message, remedy }, pull];
}

async function* examineProvider(subject: Case, provider: KubeletProvider): AsyncGenerator<CredentialsCheck> {
  const { node, kubelet, repository: image, secrets, options } = subject;
  const match = judgeMatch(provider, image);
  yield match;
  if (match.status !== "ok") return;

  let fields: Identity["fields"];
  const attributes = provider.tokenAttributes;
  if (attributes) {
    const api = await subject.cluster.api(options);
    const identity = await obtainIdentity(
      api,
      { node: node.name, account: subject.account, attributes },
      options,
    );
    yield identity.check;
    const denial = await findLoggedDenial(node, attributes.serviceAccountTokenAudience, options);
    if (denial) yield denial;
    fields = identity.fields;
    if (!fields) return;
  }

  const request = { kind: "CredentialProviderRequest", apiVersion: provider.apiVersion, image, ...fields };
  const result = await runPlugin(node, { kubelet, provider, request }, options);
  secrets.addFromConfig(provider);
  secrets.addFromOutput(result.stdout);
  secrets.add(fields?.serviceAccountToken);
  yield judgeRun(result);
  if (result.exitCode !== 0) return;

  const { check, credentials } = judgeReply(result.stdout, {
    provider,
    image,
    token: fields?.serviceAccountToken,
  });
  for (const credential of credentials) secrets.addLogin(credential);
  yield { ...check, message: secrets.hidePasswords(check.message) };
  if (check.status !== "failed") yield* tryEach(subject, credentials);
}

function judgeMatch({ matchImages }: KubeletProvider, repository: string): CredentialsCheck {
  const pattern = matchImages.find((candidate) => mismatch(candidate, repository) === undefined);
  if (pattern !== undefined) return { id: "match", status: "ok", message: `"${pattern}" matches` };
  const reasons = matchImages.map(
    (miss) => `"${miss}" does not match: ${whyUnmatchable(miss) ?? mismatch(miss, repository) ?? ""}`,
  );
  return { id: "match", status: "skipped", message: reasons.join("; ") };
}

/** The kubelet stops at the first credential that works, so earlier refusals are not failures. */
async function* tryEach(subject: Case, credentials: readonly Credential[]): AsyncGenerator<CredentialsCheck> {
  if (credentials.length === 0) yield await judgePull(subject);
  for (const credential of credentials) {
    const check = await judgePull(subject, credential);
    yield check.status === "ok" || credential === credentials.at(-1)
      ? check
      : { ...check, status: "warning" };
    if (check.status === "ok") return;
  }
}

async function judgePull(subject: Case, credential?: Credential): Promise<CredentialsCheck> {
  const { node, kubelet, reference, repository, secrets, options } = subject;
  const reason = await tryPull(node, { kubelet, reference, repository, credential }, options);
  const how = credential
    ? `with the credentials for "${secrets.hidePasswords(credential.key)}"`
    : "without credentials";
  if (reason === undefined) return { id: "pull", status: "ok", message: `The node pulled the image ${how}` };
  if (reason.includes("signed by unknown authority")) {
    const message = "The node does not trust the registry: its certificate is signed by an unknown authority";
    return { id: "pull", status: "failed", message, remedy: TRUST_THE_CA };
  }
  return {
    id: "pull",
    status: "failed",
    message: `The node could not pull the image ${how}: ${secrets.hidePasswords(reason)}`,
  };
}
