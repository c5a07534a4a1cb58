import { expect } from "vitest";
import { HOST_NAME } from "../../../src/contract/names.ts";
import nameHost from "../../../src/features/host-name/scripts/name-host.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const LOCALHOST = "127.0.0.1 localhost\n";
const nodeWith = (files) =>
  scratchFolder({
    "etc/hosts": LOCALHOST,
    "run/.keep": "",
    "usr/local/lib/kindred/.keep": "",
    "bin/getent": "#!/bin/sh\necho '127.0.0.1 STREAM'\n",
    "bin/ip": "#!/bin/sh\necho 'default via 192.0.2.1 dev eth0'\n",
    ...files,
  });

onLinux("prefers the engine's name for the host, then the address given, then the gateway", () => {
  const named = nodeWith({ "bin/getent": "#!/bin/sh\necho '192.0.2.3 STREAM'\n" });
  expect(named.run(nameHost, ["4", "192.0.2.2"]).stdout).toBe("192.0.2.3\n");
  expect(nodeWith().run(nameHost, ["4", "192.0.2.2"]).stdout).toBe("192.0.2.2\n");
  expect(nodeWith().run(nameHost, ["4"]).stdout).toBe("192.0.2.1\n");
});

onLinux.for([
  ["the hosts file, and the resolver is left alone", "echo '192.0.2.3 STREAM'", "192.0.2.3\n", ""],
  ["the resolver, if the hosts file lacks it", "exit 2", "192.0.2.5\n", "asked\n"],
])("the engine's name comes from %s", ([, fromFiles, address, asked]) => {
  const fromResolver = "echo asked >\"$KINDRED_ROOT/resolver\"; echo '192.0.2.5 STREAM'";
  const getent = `#!/bin/sh\nif [ "$1" = --service=files ]; then ${fromFiles}; else ${fromResolver}; fi\n`;
  const node = nodeWith({ "bin/getent": getent, resolver: "" });
  expect([node.run(nameHost, ["4"]).stdout, node.read("resolver")]).toEqual([address, asked]);
});

onLinux("keeps one line for the host, and every other line", () => {
  const node = nodeWith();
  for (const address of ["192.0.2.2", "192.0.2.2", "192.0.2.4"]) node.run(nameHost, ["4", address]);
  expect(node.read("etc/hosts")).toBe(`${LOCALHOST}192.0.2.4 ${HOST_NAME}\n`);
});

onLinux("without arguments, it does nothing at first, and later repeats what it was told", () => {
  const node = nodeWith();
  expect([node.run(nameHost).status, node.read("etc/hosts")]).toEqual([0, LOCALHOST]);
  node.run(nameHost, ["4", "192.0.2.2"]);
  node.write("etc/hosts", LOCALHOST);
  node.write("run/kindred-host-address", "");
  node.run(nameHost);
  expect(node.read("etc/hosts")).toBe(`${LOCALHOST}192.0.2.2 ${HOST_NAME}\n`);
});
