import { Document, Scalar, visit } from "yaml";
import { parseBoolean } from "../yaml/scalars.ts";

/** YAML 1.1 takes some of these for line breaks, and forbids the rest. */
const UNSAFE_CHARACTERS = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/**
 * Many plain words and numbers are not strings to kubeadm's reader, so everything is quoted but for keys that
 * are clearly names.
 */
export function serializeDocuments(documents: readonly Record<string, unknown>[]): string {
  return documents.map(serialize).join("---\n");
}

function serialize(value: Record<string, unknown>): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(role, scalar) {
      if (typeof scalar.value !== "string") return;
      const isName =
        role === "key" && /^[a-z][\w./-]*$/i.test(scalar.value) && parseBoolean(scalar.value) === undefined;
      scalar.type = isName ? Scalar.PLAIN : Scalar.QUOTE_DOUBLE;
    },
  });
  return document
    .toString({ doubleQuotedAsJSON: true, lineWidth: 0 })
    .replace(UNSAFE_CHARACTERS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
