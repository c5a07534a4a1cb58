import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { checkout, manifestOf } from "../workspace.js";

export const { version } = manifestOf(checkout);
export const ARCH = process.arch === "x64" ? "amd64" : process.arch;
export const EXECUTABLE_FILE = `kindred-${process.platform}-${ARCH}`;

/** Builds the executable from the checkout's bundles, and resolves with its path. */
export async function buildExecutable(directory) {
  await execa(join(checkout, "scripts/executable"), [directory], { env: { LAB_SKIP_BUILD: "1" } });
  return join(directory, "kindred");
}

/** Serves a directory on loopback. Set `intercept` to answer a request in its place, and return true from it. */
export async function serveFiles(directory) {
  const server = createServer(async (request, response) => {
    const file = join(directory, new URL(request.url, site.url).pathname);
    site.requests.push(request.url);
    if (await site.intercept?.(request, response, file)) return;
    if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const site = {
    url: `http://127.0.0.1:${server.address().port}`,
    directory,
    requests: [],
    intercept: undefined,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  return site;
}

/** Puts a release of this executable on the site, made as the release workflow makes it. */
export async function publishRelease(site, executable, folder = "") {
  const directory = join(site.directory, folder, `v${version}`);
  mkdirSync(directory, { recursive: true });
  copyFileSync(executable, join(directory, EXECUTABLE_FILE));
  const script = join(checkout, "tools/packaging/release-files.js");
  await execa(process.execPath, [script, directory, `${site.url}/${folder}`]);
  return directory;
}
