import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runServer } from "verdaccio";
import { pack } from "../workspace.js";
import { asUser } from "./installed.ts";

/** Publishes the packages to a new registry on loopback. It has no others, and no uplink. */
export async function startRegistry(directory, packages) {
  mkdirSync(directory);
  const server = await runServer({
    self_path: join(directory, "config.yaml"),
    storage: join(directory, "storage"),
    max_body_size: "100mb",
    web: { enable: false },
    uplinks: {},
    packages: { "**": { access: "$all", publish: "$all" } },
    log: { type: "stdout", level: "fatal" },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `//127.0.0.1:${server.address().port}/`;
  const url = `http:${address}`;

  // npm publishes only with a token, though this registry asks for none.
  const npmrc = join(directory, "npmrc");
  writeFileSync(npmrc, `${address}:_authToken=unused\n`);
  const publish = async (found) =>
    asUser()("npm", ["publish", await pack(found, directory), "--registry", url, "--userconfig", npmrc], {
      cwd: directory,
    });
  await Promise.all(packages.map(publish));
  return {
    url,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
