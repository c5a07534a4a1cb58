// What kindred's own packages share with core, so that there is one of each. It may change in any release.
// A bundler loads all of this with any part of it, so code that every command runs does not import it.
export { ignoring, messageOf } from "./base/errors.ts";
export { processExists } from "./base/programs.ts";
export { decodeText } from "./base/text.ts";
export { VERSION } from "./base/version.ts";
export { CALL_LABEL, CLUSTER_LABEL, SET_ASIDE_SUFFIX } from "./contract/names.ts";
export { portsOfClusters } from "./kernel/cluster/host-ports.ts";
export { closesLowPorts, forwardsPorts, portFailure, tracePort } from "./kernel/host/port-forwarding.ts";
export { checkPort } from "./kernel/host/ports.ts";
export { createWithFixedAddress, type FixedAddressOptions } from "./kernel/network/fixed-address.ts";
export { chooseProvider } from "./kernel/plugins/providers.ts";
export { nameOfProcess } from "./kernel/run/lock/holder.ts";
export { listManifestFiles } from "./library/manifest-files.ts";
export { addonImages } from "./plan/addons.ts";
export { readOnce } from "./plan/config/source.ts";
export { isArchivePath } from "./plan/image-sources.ts";
