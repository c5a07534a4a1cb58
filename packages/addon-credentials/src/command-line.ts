import { type AddonCommand, KindredError } from "@kindred/core";
import { type DiagnoseOptions, diagnoseCredentials } from "./doctor/diagnose.ts";
import type { CredentialsCheck, CredentialsDiagnosis } from "./doctor/report.ts";

const MARKS = { ok: "✓", skipped: "-", warning: "!", failed: "✗" };

export const doctorCommand: AddonCommand = {
  path: "doctor credentials",
  description: "Run the credential providers for an image as a kubelet would, and try the pull",
  takesCluster: true,
  arguments: [{ usage: "<image>", description: "the image, as in a pod's spec" }],
  options: [
    { usage: "--node <node>", description: "the node to work in (default: the first control plane)" },
    {
      usage: "--service-account <account>",
      description: "whose token the providers receive",
      default: "default",
    },
    { usage: "--namespace <namespace>", description: "that account's namespace", default: "default" },
    { usage: "-o, --output <format>", description: "the output format", choices: ["text", "json"] },
  ],
  async run({ arguments: [image = ""], options, cluster, signal, print, printText }) {
    const { node, serviceAccount, namespace } = options as DiagnoseOptions;
    const diagnosis = await diagnoseCredentials(cluster, image, { node, serviceAccount, namespace, signal });
    if (options.output === "json") print(JSON.stringify(diagnosis, undefined, 2));
    else printText(format(diagnosis).join("\n"));
    if (!diagnosis.ok) throw new KindredError("CHECKS_FAILED", `Checks failed for ${diagnosis.image}`);
  },
};

function format({ image, node, checks }: CredentialsDiagnosis): string[] {
  return [
    `Credentials for ${image} on node ${node}`,
    ...checks.flatMap((check, index) => {
      const sameGroup = index > 0 && checks[index - 1]?.provider === check.provider;
      const heading = check.provider === undefined ? [""] : ["", check.provider];
      return [...(sameGroup ? [] : heading), ...formatCheck(check)];
    }),
  ];
}

function formatCheck({ status, message, stderr, remedy }: CredentialsCheck): string[] {
  return [
    `  ${MARKS[status]} ${message}`,
    ...(stderr?.split("\n").map((line) => `    stderr: ${line}`) ?? []),
    ...(remedy === undefined ? [] : [`    ${remedy}`]),
  ];
}
