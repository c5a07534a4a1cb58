import { HOST_NAME } from "../../contract/names.ts";

const NAME = HOST_NAME.replaceAll(".", "\\.");
/** The host's address in hosts-file form, which older clusters have in a `hosts` block. */
const BEFORE_NAME = new RegExp(String.raw`(?<=^[ \t#]*)[\da-f:.]*[:.][\da-f:.]*(?= ${NAME}\s)`, "gm");
const IN_ANSWER = new RegExp(String.raw`(?<="${NAME}\. \d+ IN A+ )[^"]+`, "g");

/**
 * Has CoreDNS answer for the host. People edit kubeadm's Corefile with sed, so these lines hold none of the words
 * that such scripts look for, and add no first line, last line or server block. They leave `hosts`, which CoreDNS
 * allows once in a block, to the user.
 */
export function withHostName(corefile: string, address: string): string {
  if (corefile.includes(HOST_NAME)) return withHostAddress(corefile, address);
  const type = address.includes(":") ? "AAAA" : "A";
  const lines = `    # ${address} ${HOST_NAME}
    template IN ${type} ${HOST_NAME} {
       answer "${HOST_NAME}. 30 IN ${type} ${address}"
    }
    template ANY ANY ${HOST_NAME}
`;
  // The second template gives other types of record an empty answer, where a forwarder would deny the name.
  return corefile.replace(/^(?=[ \t]+prometheus )|^(?=\})/m, lines);
}

/** Changes the address alone, so a Corefile from which the user took the name stays as it is. */
export function withHostAddress(corefile: string, address: string): string {
  return corefile.replace(BEFORE_NAME, address).replace(IN_ANSWER, address);
}
