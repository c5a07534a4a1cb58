import { visit, type Document, type ErrorCode, type YAMLError } from "yaml";
import { TextError } from "./limits.ts";

const SPECIAL_SPACE = /(?! )\p{Zs}/u;
const QUOTE_IT = "if it is meant as text, put it in quotes";
const CHECK_INDENTATION = "check the indentation here and on the line above";

// The parser's own messages quote the text.
const MESSAGES: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: "this backslash starts no known escape; use single quotes, or double the backslash",
  BAD_INDENT: `this is out of line with its neighbours; ${CHECK_INDENTATION}, and that brackets are closed`,
  BAD_SCALAR_START: `a value cannot start with this character; ${QUOTE_IT}`,
  BLOCK_AS_IMPLICIT_KEY: `a value cannot also be a key; put a value that holds ": " in quotes`,
  MISSING_CHAR: `a bracket, a comma, a "- " or the ": " after a key is missing, or the indentation is off`,
  MULTILINE_IMPLICIT_KEY: `this is not a "key: value" line; check for a missing colon or space, and the indentation`,
  TAB_AS_INDENT: "tabs cannot indent YAML; use spaces",
};

/** A document's first syntax error, placed where its cause most likely is. */
export function explainSyntaxError(document: Document.Parsed, text: string): TextError | undefined {
  const errors = syntaxErrors(document);
  const [first] = errors;
  if (first === undefined) return undefined;
  const invalid = (advice: string, offset: number): TextError =>
    new TextError(`invalid YAML: ${advice}`, offset);

  const line = text.slice(text.lastIndexOf("\n", first.pos[0]) + 1).split("\n", 1)[0] ?? "";
  if (line.startsWith("```")) return invalid("this is a Markdown code fence; remove the line", first.pos[0]);
  if (SPECIAL_SPACE.test(line)) {
    return invalid(
      "this line has a special kind of space, as from a web page; use plain spaces",
      first.pos[0],
    );
  }
  if (/^Missing closing .quote/.test(first.message)) {
    return invalid("this quote is never closed", scalarEndingAt(document, first.pos[0]));
  }
  // A key that is indented too far reads as the rest of the value above it.
  const runOn = errors.find(({ code, pos }) => code === "MULTILINE_IMPLICIT_KEY" && pos[0] === first.pos[0]);
  if (runOn && first.code === "BLOCK_AS_IMPLICIT_KEY") {
    const lineStart = text.lastIndexOf("\n", runOn.pos[1] - 1) + 1;
    const indent = text.slice(lineStart, runOn.pos[1]).search(/\S/);
    return invalid("this key is indented too far; line it up with the key above", lineStart + indent);
  }
  return invalid(
    MESSAGES[first.code] ?? `this is unexpected; ${CHECK_INDENTATION}, or ${QUOTE_IT}`,
    first.pos[0],
  );
}

/** The errors that Go's parser reports too. */
export function syntaxErrors({ errors }: Document.Parsed): YAMLError[] {
  return errors.filter(({ message }) => !message.startsWith("Comments must be separated"));
}

function scalarEndingAt(document: Document.Parsed, end: number): number {
  let start = end;
  visit(document, {
    Scalar(_, { range }) {
      if (range?.[1] === end) start = Math.min(start, range[0]);
    },
  });
  return start;
}
