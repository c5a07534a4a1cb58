import type { Bytes } from "@kindred/core/provider";

/** Splits bytes into lines, without their endings. A console ends its lines with a carriage return too. */
export async function* linesOf(bytes: Bytes): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let partial = "";
  for await (const chunk of bytes) {
    const lines = (partial + decoder.decode(chunk, { stream: true })).split("\n");
    partial = lines.pop() ?? "";
    for (const line of lines) yield line.replace(/\r+$/, "");
  }
  if (partial !== "") yield partial.replace(/\r+$/, "");
}
