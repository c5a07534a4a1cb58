import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import type { Node } from "../../contract/cluster.ts";
import { MAX_CERTIFICATE_BYTES, parseCertificates } from "../../plan/certificates.ts";
import { whyUnreadable } from "../../plan/config/source.ts";

export const BUNDLE = "/etc/ssl/certs/ca-certificates.crt";
/** From here `update-ca-certificates` would put them in the bundle again. */
const LOCAL_CERTIFICATES = "/usr/local/share/ca-certificates";

/** The certificates in the user's files, each once and as PEM. Rejects with `INVALID_CERTIFICATE`. */
export async function readCertificates(paths: readonly string[]): Promise<string[]> {
  const certificates = new Set<string>();
  for (const path of paths) {
    const bytes = await buffer(createReadStream(path, { end: MAX_CERTIFICATE_BYTES })).catch(
      (error: unknown) => {
        const message = `cannot read the certificate ${path}: ${whyUnreadable(error)}`;
        throw new KindredError("INVALID_CERTIFICATE", message, {
          remedy: "Give the path of a file, starting from the working directory.",
        });
      },
    );
    for (const certificate of parseCertificates(bytes, path)) certificates.add(certificate);
  }
  return [...certificates];
}

/**
 * Programs that start after this trust the certificates. `update-ca-certificates` is not run, since it would
 * write into directories that may be mounted from the host.
 */
export async function trustCertificates(
  node: Node,
  certificates: readonly string[],
  options: Cancel,
): Promise<void> {
  const bundle = String((await node.readFile(BUNDLE, options).catch(ignoring("NOT_FOUND"))) ?? "");
  const added = certificates.filter((certificate) => !bundle.includes(certificate));
  const copies = added.map((content) => ({ path: pathOfCertificate(content), content }));
  const newBundle = { path: BUNDLE, content: `${bundle.trimEnd()}\n${added.join("")}` };
  if (added.length > 0) await node.writeFiles([newBundle, ...copies], options);
}

/** Takes the certificates out of the bundle. Their copies are the caller's to remove. */
export async function distrustCertificates(
  node: Node,
  certificates: readonly string[],
  options: Cancel,
): Promise<void> {
  if (certificates.length === 0) return;
  let bundle = String(await node.readFile(BUNDLE, options));
  for (const certificate of certificates) {
    // One that has no copy came with the image.
    if (await node.readFile(pathOfCertificate(certificate), options).catch(ignoring("NOT_FOUND")))
      bundle = bundle.replace(certificate, "");
  }
  await node.writeFiles([{ path: BUNDLE, content: bundle }], options);
}

export function pathOfCertificate(certificate: string): string {
  const digest = createHash("sha256").update(certificate).digest("hex");
  return `${LOCAL_CERTIFICATES}/kindred-${digest.slice(0, 16)}.crt`;
}
