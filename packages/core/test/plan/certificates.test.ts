import "reflect-metadata";
import { createPrivateKey, webcrypto } from "node:crypto";
import { X509CertificateGenerator, X509Certificates } from "@peculiar/x509";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCertificates } from "../../src/plan/certificates.ts";
import { TLS } from "../world/certificate.ts";

async function authority(name, fields = {}) {
  const signingAlgorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const keys = await webcrypto.subtle.generateKey(signingAlgorithm, true, ["sign", "verify"]);
  return X509CertificateGenerator.createSelfSigned({ name: `CN=${name}`, keys, signingAlgorithm, ...fields });
}

const [one, two] = await Promise.all([authority("One"), authority("Two")]);
const expired = await authority("Old", {
  notBefore: new Date("2019-01-01"),
  notAfter: new Date("2020-02-03"),
});
const pem = (certificate) => `${certificate.toString("pem")}\n`;
const parse = (content) => parseCertificates(Buffer.from(content), "ca.pem");
const bundle = pem(one) + pem(two);
const pkcs7 = new X509Certificates([one, two]);

test.each([
  ["a bundle", bundle],
  ["CRLF with a byte order mark", `\uFEFF${bundle.replaceAll("\n", "\r\n")}`],
  ["a bundle with an expired root", pem(one) + pem(expired) + pem(two)],
  ["UTF-16", Buffer.from(`\uFEFF${bundle}`, "utf16le")],
  ["notes in Windows-1252", Buffer.from(`# Société\n${pem(one)}Bag Attributes\n${pem(two)}`, "latin1")],
  ["no line break between or after them", pem(one).trim() + pem(two).trim()],
  ["indented lines", bundle.replaceAll(/^/gm, "    ")],
  ["PKCS #7 as DER", pkcs7.export("raw")],
  ["PKCS #7 as PEM", pkcs7.export("pem")],
])("reads %s", (_, content) => {
  expect(parse(content).sort()).toEqual([pem(one), pem(two)].sort());
});

test("reads DER", () => {
  expect(parse(one.rawData)).toEqual([pem(one)]);
});

test.each([
  ["a key", TLS.key, "holds a private key"],
  ["a key after a certificate", pem(one) + TLS.key, "holds a private key"],
  ["a key as DER", createPrivateKey(TLS.key).export({ type: "pkcs8", format: "der" }), "holds a private key"],
  ["an expired certificate", pem(expired), "holds a certificate that expired on 2020-02-03: CN=Old"],
  ["a file past the limit", bundle.padEnd(2 ** 22 + 1), "is larger than 4 MiB"],
  ["half a bundle", bundle.slice(0, -100), "is cut short"],
  [
    "a certificate that lost a line",
    pem(one).split("\n").toSpliced(2, 1).join("\n"),
    "holds a damaged certificate",
  ],
  ["an empty file", "", "holds no certificate"],
  ["a proxy's login page", "<html>Sign in</html>", "holds no certificate"],
])("refuses %s", (_, content, problem) => {
  expect(() => parse(content)).toThrow(
    expect.objectContaining({
      code: "INVALID_CERTIFICATE",
      message: expect.stringContaining(`ca.pem ${problem}`),
    }),
  );
});

test("damage gives certificates or a refusal, and never another failure", () => {
  const files = fc.constantFrom(
    Buffer.from(pkcs7.export("raw")),
    Buffer.from(one.rawData),
    Buffer.from(bundle),
  );
  const damaged = fc.tuple(files, fc.nat(), fc.nat(255), fc.nat()).map(([file, place, byte, end]) => {
    const copy = Buffer.from(file);
    copy[place % copy.length] = byte;
    return copy.subarray(0, end);
  });
  const outcomeOf = (content) => {
    try {
      return parse(content).length > 0;
    } catch (error) {
      return error.code === "INVALID_CERTIFICATE";
    }
  };
  expect(fc.check(fc.property(damaged, outcomeOf), { seed: 1, numRuns: 500 }).counterexample).toBeNull();
});
