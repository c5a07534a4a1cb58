import { X509Certificate } from "node:crypto";
import { KindredError } from "../base/errors.ts";
import { MIB } from "../base/sizes.ts";
import { decodeText } from "../base/text.ts";

/** The limit for a file of certificates, which is many times a system's bundle. */
export const MAX_CERTIFICATE_BYTES = 4 * MIB;

const PEM_BLOCK = /-----BEGIN ([A-Z\d ]+)-----([^-]*)(-----END \1-----)?/g;
/** Ends the reading of DER. No real file within the limit has so many values, but one of zeros has millions. */
const MOST_ELEMENTS = 50_000;
const DER_SEQUENCE = 0x30;
/** The object identifier of PKCS #7's signed data, in which a .p7b file keeps its certificates. */
const SIGNED_DATA = Buffer.from("06092a864886f70d010702", "hex");
const EXPORT_AGAIN = "Export the CA's certificate alone, as PEM or DER.";

/** The unexpired certificates in a file of PEM, DER or PKCS #7, each as PEM. Throws `INVALID_CERTIFICATE`. */
export function parseCertificates(bytes: Buffer, label: string, now = new Date()): string[] {
  const refuse = (problem: string, remedy = EXPORT_AGAIN): never => {
    throw new KindredError("INVALID_CERTIFICATE", `${label} ${problem}`, { remedy });
  };
  if (bytes.length > MAX_CERTIFICATE_BYTES)
    refuse("is larger than 4 MiB, which is the limit for a file of certificates");
  // Notes between the blocks may be in any encoding.
  const blocks = [...(decodeText(bytes) ?? bytes.toString("latin1")).matchAll(PEM_BLOCK)];
  if (blocks.length > 0 ? blocks.some(([, type]) => type?.includes("PRIVATE KEY")) : isKey(bytes))
    refuse("holds a private key, which must not be copied into nodes");

  const parts = blocks
    .filter(([, type = ""]) => /CERTIFICATE$|^(PKCS|CMS)/.test(type))
    .map(([, , body = "", end]) => (end ? Buffer.from(body, "base64") : refuse("is cut short")));
  const certificates = (blocks.length > 0 ? parts : [bytes]).flatMap(certificatesIn).map((der) => {
    try {
      return new X509Certificate(der);
    } catch {
      return refuse(blocks.length > 0 ? "holds a damaged certificate" : "holds no certificate");
    }
  });
  if (certificates.some(({ validTo }) => Number.isNaN(Date.parse(validTo))))
    refuse("holds a damaged certificate");
  // A system's bundle often has a root that has expired, and nothing would trust that one anyway.
  const current = certificates.filter(({ validTo }) => new Date(validTo) >= now);
  if (current.length > 0) return current.map((certificate) => certificate.toString());
  // Node.js gives no subject where it is empty.
  const first: { subject?: string; validTo: string } = certificates[0] ?? refuse("holds no certificate");
  const { subject = "", validTo } = first;
  return refuse(
    `holds a certificate that expired on ${new Date(validTo).toISOString().slice(0, 10)}: ${subject.replaceAll("\n", ", ")}`,
    "Put the CA's current certificate in its place.",
  );
}

/** Keys in DER, and .pfx files, start with a version number where a certificate has a further sequence. */
function isKey(der: Buffer): boolean {
  const [outer] = elementsOf(der);
  return der[0] === DER_SEQUENCE && outer?.content[0] === 0x02 && outer.content[1] === 1;
}

function certificatesIn(der: Buffer): Buffer[] {
  const [type, wrapper] = elementsOf(elementsOf(der)[0]?.content);
  if (!type?.encoded.equals(SIGNED_DATA)) return [der];
  const fields = elementsOf(elementsOf(wrapper?.content)[0]?.content);
  return elementsOf(fields.find(({ encoded }) => encoded[0] === 0xa0)?.content).map(({ encoded }) => encoded);
}

/** The DER values that follow each other in the bytes. Node.js reads certificates, but not what wraps them. */
function elementsOf(der: Buffer = Buffer.alloc(0)): { encoded: Buffer; content: Buffer }[] {
  const elements = [];
  for (let start = 0; start + 2 <= der.length && elements.length < MOST_ELEMENTS;) {
    const first = der.readUInt8(start + 1);
    const extra = first < 0x80 ? 0 : first - 0x80;
    const from = start + 2 + extra;
    if (extra > 4 || from > der.length) break;
    const end = from + (extra === 0 ? first : der.readUIntBE(start + 2, extra));
    elements.push({ encoded: der.subarray(start, end), content: der.subarray(from, end) });
    start = end;
  }
  return elements;
}
