import { mapConcurrently } from "../../base/concurrency.ts";
import type { Step } from "../../base/steps/runner.ts";
import { nameHostInDns } from "./dns.ts";
import { nameHost } from "./nodes.ts";
import type { Creation } from "../../kernel/commands/create/creation.ts";

export function nameHostSteps({ first, others, config, engine, hostAddress }: Creation): Step[] {
  const setting = { networking: config.cluster.networking, engine };
  return [
    {
      id: "name-host",
      needs: ["prepare-first-node"],
      async run(context) {
        const address = await nameHost(first.value.handle, setting, context);
        if (address !== undefined) hostAddress.value = address;
      },
    },
    {
      id: "name-host-in-other-nodes",
      needs: ["prepare-other-nodes"],
      run: ({ signal }) =>
        mapConcurrently(others, ({ handle }, signal) => nameHost(handle, setting, { signal }), {
          signal,
          limit: 8,
        }),
    },
  ];
}

/** CoreDNS reads its config as it starts, and looks again only a minute later. */
export function nameHostInDnsStep({ api, hostAddress }: Creation): Step {
  return {
    id: "name-host-in-dns",
    needs: ["kubeadm-init", "name-host"],
    before: ["join-control-planes"],
    skip: () => !hostAddress.isSet,
    run: (context) => nameHostInDns(api.value, hostAddress.value, context),
  };
}
