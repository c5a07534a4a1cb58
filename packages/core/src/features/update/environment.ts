// The variables that the nodes have after an update. Pure.
import { isDeepStrictEqual } from "node:util";
import type { ClusterRecord } from "../../contract/cluster.ts";
import type { ClusterConfig } from "../../contract/config.ts";
import { containerName } from "../../contract/names.ts";
import { type EnvironmentInput, planEnvironment } from "../../plan/environment.ts";

type Variables = Readonly<Record<string, string>>;

const PROXY = /^(https?|no)_proxy$/i;
const DNS_SEARCH = "KIND_DNS_SEARCH";

export interface NextEnvironment extends Omit<EnvironmentInput, "hostEnv"> {
  /** The caller's. Without it, the nodes keep their proxies. */
  readonly hostEnv: EnvironmentInput["hostEnv"] | undefined;
  /** The hosts that the addons had the nodes reach directly. */
  readonly formerDirectHosts: readonly string[];
  readonly nodeEnv: Variables | undefined;
}

export function nextEnvironment({ env }: ClusterRecord, input: NextEnvironment): Variables {
  const { hostEnv, formerDirectHosts, nodeEnv, cluster } = input;
  const kept = {
    ...env,
    NO_PROXY: hostsOf(env)
      .filter((host) => !formerDirectHosts.includes(host))
      .join(","),
  };
  const planned = planEnvironment(
    hostEnv
      ? { ...input, hostEnv }
      : { ...input, hostEnv: { ...kept, no_proxy: "" }, engineProxy: undefined },
  );
  const others = pick(env, (name) => !PROXY.test(name) && name !== DNS_SEARCH);
  const next = { ...others, ...planned, ...nodeEnv };
  const keepsProxies =
    isSameProxy(cluster.name, env, next) ||
    (!hostEnv && !nodeEnv && isDeepStrictEqual(formerDirectHosts, input.directHosts));
  return keepsProxies ? { ...pick(next, (name) => !PROXY.test(name)), ...proxiesOf(env) } : next;
}

/** The variables, with the DNS search list of that config. */
export function withSearchDomains(env: Variables, cluster: ClusterConfig): Variables {
  const own = planEnvironment({ cluster, hostEnv: {}, engineProxy: undefined, subnets: [], directHosts: [] });
  return { ...pick(env, (name) => name !== DNS_SEARCH), ...own };
}

export function proxiesOf(env: Variables): Variables {
  return pick(env, (name) => PROXY.test(name));
}

/** `NO_PROXY` lists the nodes' names. They reach each other by address, so a new name is no reason to restart them. */
function isSameProxy(cluster: string, before: Variables, after: Variables): boolean {
  const prefixes = [containerName(cluster, "control-plane"), containerName(cluster, "worker")];
  const isNode = (host: string): boolean => prefixes.includes(host.replace(/\d+$/, ""));
  const essence = (env: Variables): unknown => [
    env.HTTP_PROXY,
    env.HTTPS_PROXY,
    new Set(hostsOf(env).filter((host) => !isNode(host))),
  ];
  return isDeepStrictEqual(essence(before), essence(after));
}

function hostsOf({ NO_PROXY = "" }: Variables): string[] {
  return NO_PROXY.split(",").filter(Boolean);
}

function pick(env: Variables, isWanted: (name: string) => boolean): Variables {
  return Object.fromEntries(Object.entries(env).filter(([name]) => isWanted(name)));
}
