// With `apiOnly`, the kubelet runs the control plane's static pods and never calls the API, so no Node registers.
import { getPath, isList, type JsonRecord } from "../../base/records.ts";
import { mergeIntoDocument } from "./merge.ts";

/** These wait for the Node, or install what only a Node can run. */
const NODE_PHASES = ["upload-config/kubelet", "mark-control-plane", "kubelet-finalize", "addon"];
const HOSTS = "/etc/hosts";

/** It comes after the user's patches, since one that sets `skipPhases` or `extraVolumes` replaces the whole list. */
export function withoutNode(document: JsonRecord): JsonRecord {
  const patch = patchFor(document);
  return patch ? mergeIntoDocument(document, [patch]) : document;
}

function patchFor(document: JsonRecord): JsonRecord | undefined {
  const listAt = (...path: string[]): readonly unknown[] => {
    const value = getPath(document, path);
    return isList(value) ? value : [];
  };
  switch (document.kind) {
    case "InitConfiguration":
      return {
        skipPhases: [...new Set([...listAt("skipPhases"), ...NODE_PHASES])],
        nodeRegistration: { kubeletExtraArgs: { kubeconfig: "" } },
      };
    case "KubeletConfiguration":
      // Without the API it cannot check its callers, so it opens no port for them.
      return {
        enableServer: false,
        authentication: { webhook: { enabled: false } },
        authorization: { mode: "AlwaysAllow" },
      };
    case "ClusterConfiguration": {
      // Webhooks call the host by name. The kubelet's copy of this file may be from before the name was added.
      const volumes = listAt("apiServer", "extraVolumes");
      if (volumes.some((volume) => getPath(volume, ["mountPath"]) === HOSTS)) return undefined;
      const hosts = { name: "hosts", hostPath: HOSTS, mountPath: HOSTS, readOnly: true, pathType: "File" };
      return { apiServer: { extraVolumes: [...volumes, hosts] } };
    }
    default:
      return undefined;
  }
}
