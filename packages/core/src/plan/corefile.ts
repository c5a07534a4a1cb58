import { HOST_NAME } from "../contract/names.ts";

const OWN_BLOCK = new RegExp(String.raw`^${HOST_NAME.replaceAll(".", "\\.")} \{\n[^]*?^\}\n?`, "m");

/** The host's name gets a server block of its own at the end, so that edits to the main one work as on kind. */
export function withHostName(corefile: string, address: string): string {
  const block = `${HOST_NAME} {\n    hosts {\n       ${address} ${HOST_NAME}\n    }\n}\n`;
  return OWN_BLOCK.test(corefile) ? corefile.replace(OWN_BLOCK, block) : `${corefile.trimEnd()}\n${block}`;
}

export function namesHost(corefile: string): boolean {
  return OWN_BLOCK.test(corefile);
}
