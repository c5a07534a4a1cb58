import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { ignoring } from "@kindred/core/provider";
import { test } from "vitest";
import { code, type Subject } from "./subject.ts";

export function testNetworks(subject: Subject): void {
  const { provider } = subject;
  const { containers, networks } = provider;

  test.concurrent(
    "reports a network as it was created, and can create it again from the report",
    async ({ expect }) => {
      const { ipv4, ipv6 } = subject.prefixes();
      const subnets = [
        { cidr: `${ipv4}0/24`, gateway: `${ipv4}1`, dynamicRange: `${ipv4}0/25` },
        { cidr: `${ipv6}/64`, dynamicRange: `${ipv6}/80` },
      ];
      const name = await subject.network({ subnets, labels: subject.labels });
      const network = await networks.inspect(name, {});
      if (!network) return expect.unreachable("The network is missing");
      expect(network).toMatchObject({
        name,
        driver: "bridge",
        internal: false,
        labels: subject.labels,
        subnets,
      });

      await expect(subject.network({ name })).rejects.toMatchObject(code("NAME_IN_USE"));
      await expect(subject.network({ subnets: [{ cidr: `${ipv4}0/24` }] })).rejects.toMatchObject(
        code("SUBNET_IN_USE"),
      );

      await networks.remove(network.id, {});
      await networks.remove(name, {});
      expect(await networks.inspect(name, {})).toBeUndefined();
      await networks.create(network, {});
      expect(await networks.inspect(name, {})).toMatchObject({ subnets, options: network.options });
    },
  );

  test.concurrent(
    "lists networks by label, and tells default settings from others",
    async ({ expect, skip }) => {
      if (!networks.list) return skip("The provider does not list networks");
      const key = `io.kindred.${subject.name()}`;
      const options = { "com.docker.network.driver.mtu": "1234" };
      const plain = await subject.network({ labels: { [key]: "plain" } });
      const tuned = await subject.network({ labels: { [key]: "tuned" }, options });
      expect((await networks.list({ [key]: "" }, {})).map(({ name }) => name).sort()).toEqual(
        [plain, tuned].sort(),
      );
      expect(await networks.list({ [key]: "plain" }, {})).toEqual([await networks.inspect(plain, {})]);
      expect(await networks.list({ [key]: "other" }, {})).toEqual([]);
      expect((await networks.list({}, {})).map(({ name }) => name)).toContain(plain);

      const verdicts = await Promise.all(
        [plain, tuned].map(async (name) => (await networks.inspect(name, {}))?.hasDefaultSettings),
      );
      expect([
        [true, false],
        [undefined, undefined],
      ]).toContainEqual(verdicts);
    },
  );

  test.concurrent("starts a container whose network was made again", async ({ expect, skip }) => {
    const { ipv4, ipv6 } = subject.prefixes();
    const subnets = [{ cidr: `${ipv4}0/24`, dynamicRange: `${ipv4}0/25` }, { cidr: `${ipv6}/64` }];
    const fixed = (await provider.info({})).capabilities.fixedAddresses && {
      ipv4: `${ipv4}200`,
      ipv6: `${ipv6}200`,
    };
    const network = { name: await subject.network({ subnets }), ...fixed };
    const name = await subject.started({ network });
    await containers.stop(name, { graceSeconds: 0 });
    await networks.remove(network.name, {}).catch(ignoring("NETWORK_IN_USE"));
    skip(
      (await networks.inspect(network.name, {})) !== undefined,
      "The engine keeps a stopped container's network",
    );
    skip(!containers.reattach, "The provider does not reattach");

    await subject.network({ name: network.name, subnets });
    await containers.reattach?.(name, network, {});
    await containers.start(name, {});
    expect((await subject.inspect(name))?.networks).toMatchObject([network]);
  });

  test.concurrent("picks an IPv4 subnet when given none", async ({ expect }) => {
    const name = await subject.network({ subnets: [{ cidr: `${subject.prefixes().ipv6}/64` }] });
    const cidrs = (await networks.inspect(name, {}))?.subnets.map(({ cidr }) => cidr);
    expect(cidrs).toContainEqual(expect.stringMatching(/^[\d.]+\/\d+$/));
  });

  test.concurrent("lets containers find each other by name, and keeps their network", async ({ expect }) => {
    const network = { name: await subject.network() };
    const [first, second] = await Promise.all([
      subject.started({ network, capabilities: ["NET_RAW"], sysctls: { "net.ipv4.ip_default_ttl": "77" } }),
      subject.started({ network }),
    ]);
    const [attachment] = (await subject.inspect(second))?.networks ?? [];
    expect(attachment).toMatchObject(network);
    expect(await subject.output(first, "ping", "-c", "1", second)).toContain(
      `(${attachment?.ipv4 ?? "none"})`,
    );
    expect(await subject.output(first, "cat", "/proc/sys/net/ipv4/ip_default_ttl")).toBe("77");
    await expect(networks.remove(network.name, {})).rejects.toMatchObject(code("NETWORK_IN_USE"));

    await containers.stop(second, { graceSeconds: 0 });
    expect((await subject.inspect(second))?.networks).toMatchObject([network]);
  });

  test.concurrent(
    "keeps fixed addresses outside the dynamic range across a restart",
    async ({ expect, skip }) => {
      skip(!(await provider.info({})).capabilities.fixedAddresses, "The provider has no fixed addresses");
      const { ipv4, ipv6 } = subject.prefixes();
      const subnets = [{ cidr: `${ipv4}0/24`, dynamicRange: `${ipv4}0/25` }, { cidr: `${ipv6}/64` }];
      const network = { name: await subject.network({ subnets }), ipv4: `${ipv4}200`, ipv6: `${ipv6}200` };
      const name = await subject.started({ network });
      await expect(subject.started({ network })).rejects.toMatchObject(code("ADDRESS_IN_USE"));
      await expect(
        subject.started({ network: { name: network.name, ipv4: "192.0.2.1" } }),
      ).rejects.toMatchObject(code("FIXED_ADDRESS_UNSUPPORTED"));

      await containers.stop(name, { graceSeconds: 0 });
      await containers.start(name, {});
      expect((await subject.inspect(name))?.networks).toEqual([network]);
    },
  );

  test.concurrent("publishes ports, and refuses one that is taken", async ({ expect }) => {
    const { picksHostPorts } = (await provider.info({})).capabilities;
    const network = { name: await subject.network() };
    const fixed = {
      containerPort: 80,
      protocol: "tcp",
      hostAddress: "127.0.0.1",
      hostPort: randomInt(10_000, 20_000),
    } as const;
    const other = {
      ...fixed,
      containerPort: 53,
      protocol: "udp",
      hostPort: picksHostPorts ? undefined : fixed.hostPort,
    } as const;
    const name = await subject.started({ network, ports: [fixed, other] });

    const { ports = [] } = (await subject.inspect(name)) ?? {};
    expect(ports).toHaveLength(2);
    expect(ports).toContainEqual(fixed);
    expect(ports.find(({ protocol }) => protocol === "udp")?.hostPort).toBeGreaterThan(0);
    await expect(subject.started({ network, ports: [fixed] })).rejects.toMatchObject(code("PORT_IN_USE"));
  });

  test.concurrent(
    "refuses a port that a program on this machine holds",
    async ({ expect, skip, onTestFinished }) => {
      skip(
        !(await provider.info({})).capabilities.publishesLocally,
        "The provider publishes on another machine",
      );
      const holder = createServer().listen(0, "127.0.0.1");
      onTestFinished(() => void holder.close());
      await once(holder, "listening");
      const { port: hostPort } = holder.address() as AddressInfo;
      const ports = [{ containerPort: 80, protocol: "tcp", hostAddress: "127.0.0.1", hostPort }] as const;
      const network = { name: await subject.network() };
      await expect(subject.started({ network, ports })).rejects.toMatchObject(code("PORT_IN_USE"));
    },
  );
}
