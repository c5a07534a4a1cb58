import type { CredentialsCheck, CredentialsDiagnosis } from "@kindred/addon-credentials";
import { KindredError } from "@kindred/core/provider";
import { nameOption, outputOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";

const MARKS = { ok: "✓", skipped: "-", warning: "!", failed: "✗" };

export function registerDoctorCredentials(cli: Cli): void {
  cli
    .command("doctor credentials")
    .description("Run the credential providers for an image as a kubelet would, and try the pull")
    .argument("<image>", "the image, as in a pod's spec")
    .addOption(nameOption())
    .option("--node <node>", "the node to work in (default: the first control plane)")
    .option("--service-account <account>", "whose token the providers receive", "default")
    .option("--namespace <namespace>", "that account's namespace", "default")
    .addOption(outputOption())
    .action(async (image, { name, node, serviceAccount, namespace, output }) => {
      const { signal } = cli.call;
      const cluster = await cli.cluster(name, { addons: false });
      const { diagnoseCredentials } = await import("@kindred/addon-credentials");
      const diagnosis = await diagnoseCredentials(cluster, image, {
        node,
        serviceAccount,
        namespace,
        signal,
      });
      if (output === "json") cli.printJson(diagnosis);
      else cli.print(format(diagnosis).join("\n"));
      if (!diagnosis.ok) throw new KindredError("CHECKS_FAILED", `Checks failed for ${diagnosis.image}`);
    });
}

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
