import { quote } from "../../base/wording.ts";
import type { Place } from "./problems.ts";

const NAME = /^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i;
const NAME_RULE = `up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end`;
export const DNS_NAME = /^(?=.{1,253}$)[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/;

const RESERVED = /(^|\.)(kubernetes|k8s)\.io\//;
const OPEN_TO_KUBELETS = [
  /(^|\.)(kubelet|node)\.kubernetes\.io\//,
  /^kubernetes\.io\/(hostname|os|arch)$/,
  /^beta\.kubernetes\.io\/(instance-type|os|arch)$/,
  /^(topology|failure-domain\.beta)\.kubernetes\.io\/(zone|region)$/,
];

/** With any of these faults the kubelet refuses to start, which would show only as a timeout. */
export function checkLabels(labels: Readonly<Record<string, string>>, place: Place): void {
  for (const [key, value] of Object.entries(labels)) {
    // The kubelet gets them as one comma-separated flag, so a value can hold further labels.
    const fault = `${key}=${value}`
      .split(",")
      .filter((pair) => pair !== "")
      .map(labelFault)
      .find((found) => found !== undefined);
    if (fault !== undefined) place.key(key).error(fault);
  }
}

function labelFault(pair: string): string | undefined {
  const [key = "", value, ...rest] = pair.split("=").map((part) => part.trim());
  if (value === undefined || rest.length > 0 || (value !== "" && !NAME.test(value))) {
    return `the value in ${quote(pair)} is not valid; expected ${NAME_RULE}`;
  }
  const slash = key.indexOf("/");
  if (!NAME.test(key.slice(slash + 1)) || (slash !== -1 && !DNS_NAME.test(key.slice(0, slash)))) {
    return `${quote(key)} is not a valid label; expected an optional "domain/", then ${NAME_RULE}`;
  }
  if (!RESERVED.test(key) || OPEN_TO_KUBELETS.some((pattern) => pattern.test(key))) return undefined;
  return `a kubelet may not give itself the label ${quote(key)}; set it afterwards with "kubectl label node"`;
}
