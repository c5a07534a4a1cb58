// What addons and the cloud controller manager share with core, so that there is one of each.
export { cacheDirectory } from "./base/data-directory.ts";
export { download } from "./base/download.ts";
export { lookupName, parseReference, type Reference } from "./base/image-reference.ts";
export { addressAt, cidrOf, overlaps, parseAddress, parseCidr, type Range, rangeOf } from "./base/ip.ts";
export { processExists } from "./base/processes.ts";
export { mapConcurrently } from "./base/steps/concurrency.ts";
export { poll, sleep, withDeadline, within } from "./base/steps/wait.ts";
export { decodeText } from "./base/text.ts";
export { VERSION } from "./base/version.ts";
export { pullImage } from "./lifecycle/pull-image.ts";
export { apiAt } from "./parts/kubernetes/api.ts";
export { relayToApiServer } from "./parts/kubernetes/transport.ts";
export { nameOfProcess } from "./parts/lock/holder.ts";
export { forwardingRuleset } from "./parts/router/forwarding.ts";
export { type Chain, loadRuleset, routerSpec, type Ruleset, rulesetTable } from "./parts/router/ruleset.ts";
export { isArchivePath } from "./plan/image-sources.ts";
