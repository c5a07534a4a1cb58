// The one list of kindred's own addons. The command line and the library `kindred` both read it.
import credentials from "@kindred/addon-credentials";
import ingress from "@kindred/addon-ingress";
import kwok from "@kindred/addon-kwok";
import metrics from "@kindred/addon-metrics";
import registry from "@kindred/addon-registry";
import sharedStorage from "@kindred/addon-shared-storage";
import type { BuiltInAddon } from "@kindred/core";

export const BUILT_IN_ADDONS: readonly BuiltInAddon[] = [
  { package: "@kindred/addon-ingress", addon: ingress() },
  { package: "@kindred/addon-registry", addon: registry() },
  { package: "@kindred/addon-credentials", addon: credentials() },
  { package: "@kindred/addon-kwok", addon: kwok() },
  { package: "@kindred/addon-metrics", addon: metrics() },
  { package: "@kindred/addon-shared-storage", addon: sharedStorage() },
];

/** This addon starts the program in its package, so it is found as a plugin. `@kindred/cli` may be installed without it. */
export const CLOUD_PROVIDER = { package: "@kindred/ccm", flag: "--cloud-provider" };
