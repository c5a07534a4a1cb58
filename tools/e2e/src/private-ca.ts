import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory } from "./environment.ts";
import { eventually } from "./eventually.ts";
import { docker, program } from "./programs.ts";
import { askRegistry, freePort, pushBackend, REGISTRY_IMAGE } from "./registries.ts";

export interface PrivateCa {
  readonly directory: string;
  readonly pemPath: string;
  readonly derPath: string;
  readonly pem: string;
}

/** A new CA, and in its directory `server.crt` and `server.key` for these host names. */
export async function privateCa(hosts: readonly string[]): Promise<PrivateCa> {
  const directory = scratchDirectory();
  const openssl = (...args: string[]): Promise<unknown> => program("openssl")(args, { cwd: directory });
  const issue = ["req", "-x509", "-days=2", "-noenc", "-newkey=ec", "-pkeyopt=ec_paramgen_curve:P-256"];
  await openssl(...issue, "-subj=/CN=Company CA", "-keyout=ca.key", "-out=ca.pem");
  await openssl("x509", "-in=ca.pem", "-outform=DER", "-out=Company CA.cer");
  await openssl(
    ...[...issue, "-subj=/CN=server", "-keyout=server.key", "-out=server.crt", "-CA=ca.pem", "-CAkey=ca.key"],
    `-addext=subjectAltName=${hosts.map((host) => `DNS:${host}`).join(",")}`,
  );
  chmodSync(directory, 0o755);
  const pemPath = join(directory, "ca.pem");
  return {
    directory,
    pemPath,
    derPath: join(directory, "Company CA.cer"),
    pem: readFileSync(pemPath, "utf8"),
  };
}

/** Serves `app:1` over TLS, on docker's network `kind`, under each of the names. Resolves with their removal. */
export async function startTlsRegistry(
  ca: PrivateCa,
  names: readonly string[],
): Promise<() => Promise<unknown>> {
  const port = await freePort();
  const data = `--volume=${scratchDirectory()}:/var/lib/registry`;
  await docker([
    "run",
    "--detach",
    "--name=filler",
    data,
    `--publish=127.0.0.1:${port}:5000`,
    REGISTRY_IMAGE,
  ]);
  await eventually(() => askRegistry(port, ""));
  await pushBackend("docker", [`localhost:${port}/app:1`]);
  await docker(["rm", "--force", "filler"]);
  await docker([
    ...["run", "--detach", "--name=secure", "--network=kind", data, `--volume=${ca.directory}:/tls:ro`],
    ...names.map((name) => `--network-alias=${name}`),
    "--env=REGISTRY_HTTP_TLS_CERTIFICATE=/tls/server.crt",
    "--env=REGISTRY_HTTP_TLS_KEY=/tls/server.key",
    REGISTRY_IMAGE,
  ]);
  return () => docker(["rm", "--force", "secure"]);
}
