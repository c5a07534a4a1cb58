import { z } from "zod";
import { keyMatches } from "../patterns.ts";
import { DURATION } from "../settings.ts";
import type { KubeletProvider } from "./kubelet.ts";
import type { CredentialsCheck } from "./report.ts";

export interface Credential {
  /** The pattern under which the plugin offered it. */
  readonly key: string;
  readonly username: string;
  readonly password: string;
}

export interface Verdict {
  readonly check: CredentialsCheck;
  /** Those that the kubelet would use for the image, in the order in which it would try them. */
  readonly credentials: readonly Credential[];
}

export interface Question {
  readonly provider: KubeletProvider;
  readonly image: string;
  readonly token?: string | undefined;
}

interface Reply {
  readonly cacheKeyType: string;
  readonly auth?: Record<string, { username?: string | null; password?: string | null } | null> | null;
}

function replySchema(apiVersion: string): z.ZodType<Reply> {
  const text = z.string("must be a string");
  const duration = "must be a duration such as 5m";
  return z.strictObject({
    kind: z.literal("CredentialProviderResponse", "must be CredentialProviderResponse"),
    apiVersion: z.literal(apiVersion, `must be ${apiVersion}, as in the provider's config`),
    cacheKeyType: z.enum(["Image", "Registry", "Global"], {
      error: ({ input }) =>
        input === "ServiceAccount" || input === "Token"
          ? `must be Image, Registry or Global ("${input}" is a value of tokenAttributes.cacheType, in the config)`
          : "must be Image, Registry or Global",
    }),
    cacheDuration: z
      .string(duration)
      .refine((value) => DURATION.test(value.replace(/^-/, "")), duration)
      .nullish(),
    auth: z
      .record(
        z.string(),
        z
          .strictObject({ username: text.nullish(), password: text.nullish() }, "must be an object")
          .nullable(),
        "must be an object",
      )
      .nullish(),
  });
}

/** Judges a plugin's output as the kubelet does. It never quotes a value, as any might be a secret. */
export function judgeReply(stdout: string, { provider, image, token }: Question): Verdict {
  const reply = parseObject(stdout);
  if (!reply) {
    const problem = stdout.trim() === "" ? "it is empty" : "it is not one JSON object";
    return rejection(problem, "Print only the reply on standard output, and all else on standard error.");
  }
  if ("Secret" in reply || "ServerURL" in reply) {
    return rejection(
      "it is that of a Docker credential helper, which speaks another protocol",
      "Use your registry's kubelet credential provider.",
    );
  }
  const parsed = replySchema(provider.apiVersion).safeParse(reply);
  if (!parsed.success) return rejection(parsed.error.issues.map(describe).join("; "));

  const offered = Object.entries(parsed.data.auth ?? {}).map(([key, login]) => ({
    key,
    username: login?.username ?? "",
    password: login?.password ?? "",
  }));
  if (
    provider.tokenAttributes?.cacheType === "ServiceAccount" &&
    offered.some(({ password }) => password === token)
  ) {
    return rejection("its password is the service account token", "Set tokenAttributes.cacheType to Token.");
  }
  const credentials = offered
    .filter(({ key }) => keyMatches(key, image))
    .sort((a, b) => (a.key < b.key ? 1 : -1));
  if (offered.length === 0) {
    return {
      credentials,
      check: { id: "reply", status: "warning", message: "The reply is valid, but holds no credentials" },
    };
  }
  if (credentials.length === 0) {
    const message = `No key of the reply's auth matches ${image}: ${offered.map(({ key }) => `"${key}"`).join(", ")}`;
    return {
      credentials,
      check: {
        id: "reply",
        status: "failed",
        message,
        remedy: "Those keys follow the same rules as matchImages.",
      },
    };
  }
  const message = `The reply is valid, with cacheKeyType ${parsed.data.cacheKeyType}`;
  return { credentials, check: { id: "reply", status: "ok", message } };
}

function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function describe(issue: z.core.$ZodIssue): string {
  const path = issue.path.map(String);
  if (issue.code !== "unrecognized_keys") return `${path.join(".")} ${issue.message}`;
  return issue.keys.map((key) => `${[...path, key].join(".")} is an unknown field`).join("; ");
}

function rejection(problem: string, remedy?: string): Verdict {
  const message = `The kubelet would reject the reply: ${problem}`;
  return { credentials: [], check: { id: "reply", status: "failed", message, ...(remedy && { remedy }) } };
}
