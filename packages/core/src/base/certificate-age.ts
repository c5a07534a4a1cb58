import { X509Certificate } from "node:crypto";

const RENEWAL_MARGIN_MS = 30 * 24 * 60 * 60 * 1000;

/** Whether a PEM certificate has under 30 days left. False if it is not a certificate. */
export function isDueForRenewal(pem: Buffer): boolean {
  try {
    return Date.parse(new X509Certificate(pem).validTo) - Date.now() < RENEWAL_MARGIN_MS;
  } catch {
    return false;
  }
}
