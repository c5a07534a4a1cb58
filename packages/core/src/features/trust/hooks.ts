// Nodes trust the certificate authorities in the config's `caCertificates`.
import type { Hooks } from "../../kernel/context/context.ts";

export const trustHooks: Hooks = {
  async prepareCreate(_run, { extensions: { caCertificates } }) {
    if (!caCertificates) return undefined;
    const { readCertificates } = await import("../../kernel/node/trust.ts");
    return { record: { certificates: await readCertificates(caCertificates) } };
  },

  async configureNode(run, node, { certificates }) {
    if (!certificates) return undefined;
    const { trustCertificates } = await import("../../kernel/node/trust.ts");
    await trustCertificates(node, certificates, run);
    return { restartContainerd: true };
  },
};
