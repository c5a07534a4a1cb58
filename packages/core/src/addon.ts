// Helpers for addons. docs/extending/writing-an-addon.md shows each of them.
export { mapConcurrently } from "./base/concurrency.ts";
export { download } from "./base/download.ts";
export { cacheDirectory } from "./base/environment.ts";
export { lookupName, parseReference, type Reference } from "./base/image-reference.ts";
export { addressAt, cidrOf, overlaps, parseAddress, parseCidr, type Range, rangeOf } from "./base/ip.ts";
export { poll, sleep, withDeadline, within } from "./base/wait.ts";
export { pullImage } from "./kernel/images/pull.ts";
export { apiAt } from "./kernel/kubernetes/api.ts";
export { relayToApiServer } from "./kernel/kubernetes/transport.ts";
export {
  forwardingRuleset,
  type Chain,
  loadRuleset,
  routerSpec,
  type Ruleset,
  rulesetTable,
} from "./kernel/router/ruleset.ts";
