import { Composer, CST, Lexer, Parser, type Document } from "yaml";
import { explainSyntaxError, syntaxErrors } from "./explain.ts";
import { LimitError, MAX_NESTING, MAX_NODES, type TextError, TOO_DEEP, TOO_MANY_NODES } from "./limits.ts";

const FIRST_LOOK = 8 * 1024;
/** Cutting a text short makes errors of its own, but none this far from the cut. */
const CUT_MARGIN = 2 * 1024;
const BRACKETS = new Map(Object.entries({ "[": 1, "{": 1, "]": -1, "}": -1 }));

export interface ParsedDocument {
  readonly document: Document.Parsed;
  /** Only the first error, since those after it are mostly its echoes. */
  readonly syntaxError: TextError | undefined;
}

/**
 * Throws `LimitError` as soon as a limit is passed, without reading the rest. Nor is the rest read if the
 * first document is broken early on: errors are costly to make, and a text can have one for each character.
 */
export function parseDocuments(text: string): ParsedDocument[] {
  for (let length = FIRST_LOOK; length < text.length; length *= 4) {
    const readings = readingsOf(text.slice(0, length));
    if (readings.every(([first]) => isBrokenBefore(length - CUT_MARGIN, first)))
      return best(readings).slice(0, 1);
  }
  return best(readingsOf(text));
}

type Readings = [strict: ParsedDocument[], ...lenient: ParsedDocument[][]];

function readingsOf(text: string): Readings {
  const strict = compose(text, new Lexer().lex(text));
  return countErrors(strict) === 0 ? [strict] : [strict, compose(text, lexLeniently(text))];
}

/** The strict reading is the better one at placing a quote or a bracket that was never closed. */
function best([strict, lenient = strict]: Readings): ParsedDocument[] {
  return lenient.length === strict.length && countErrors(lenient) < countErrors(strict) ? lenient : strict;
}

function isBrokenBefore(offset: number, parsed: ParsedDocument | undefined): boolean {
  return parsed !== undefined && syntaxErrors(parsed.document).some(({ pos }) => pos[1] < offset);
}

function countErrors(documents: readonly ParsedDocument[]): number {
  return documents.filter(({ syntaxError }) => syntaxError).length;
}

function compose(text: string, lexemes: Iterable<string>): ParsedDocument[] {
  // Duplicate keys are found later, as the parser's own check takes quadratic time.
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false, merge: false });
  // Most of what an error costs is its stack trace, which nobody sees.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return Array.from(composer.compose(tokenize(lexemes)), (document) => ({
      document,
      syntaxError: explainSyntaxError(document, text),
    }));
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

function* tokenize(lexemes: Iterable<string>): Generator<CST.Token> {
  const parser = new Parser();
  let documents = 0;
  let broken = false;
  for (const lexeme of lexemes) {
    for (const token of parser.next(lexeme)) {
      // Errors are costly to make, and a file of some other sort can have one for each character.
      if (!broken || token.type !== "error") yield token;
      if (token.type === "document") documents++;
      if (token.type === "error") broken = true;
    }
    if (lexeme === "---") broken = false;
    if (documents === 0) refuseLongNodeList(parser.stack);
    // Besides the open collections, the stack holds the document and a scalar.
    if (parser.stack.length > MAX_NESTING + 2) throw new LimitError(TOO_DEEP, parser.offset);
  }
  yield* parser.end();
}

/** This check only saves time. The exact count is checked later, as comments can add to this one. */
function refuseLongNodeList([, root, list]: readonly CST.Token[]): void {
  if (!CST.isCollection(list) || list.items.length <= MAX_NODES + 2 || !CST.isCollection(root)) return;
  const key = root.items.at(-1)?.key;
  if (CST.isScalar(key) && /^"?nodes"?$/.test(key.source)) throw new LimitError(TOO_MANY_NODES, list.offset);
}

/**
 * Go takes any indentation inside brackets and quotes, and real configs rely on that. So does the lexer at
 * the start of a text, so a new one takes over wherever such a value begins.
 */
function* lexLeniently(text: string): Generator<string> {
  for (let offset = 0, depth = 0; offset < text.length;) {
    const start = offset;
    // A lexer begins by finding the end of its line, so one line must not start thousands.
    let isNewLine = start === 0;
    for (const lexeme of new Lexer().lex(text.slice(start))) {
      // A quote that ends its line is no key, whose indentation the lexer would have to remember.
      const opens =
        /^[[{]$/.test(lexeme) || (/^["']/.test(lexeme) && /[\r\n]/.test(text.charAt(offset + lexeme.length)));
      if (opens && depth === 0 && offset > start && isNewLine) break;
      isNewLine ||= lexeme.includes("\n");
      if (lexeme !== CST.DOCUMENT || offset > start || start === 0) yield lexeme;
      if (text.startsWith(lexeme, offset)) offset += lexeme.length;
      depth = lexeme === CST.FLOW_END ? 0 : Math.max(0, depth + (BRACKETS.get(lexeme) ?? 0));
    }
    if (offset === start) return;
  }
}
