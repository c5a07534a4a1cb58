import { Composer, CST, Lexer, Parser, type Document } from "yaml";
import { explainSyntaxError } from "./explain.ts";
import { MAX_NESTING, MAX_NODES, TOO_DEEP, TOO_MANY_NODES } from "./limits.ts";
import { LimitError, type TextError } from "./text-error.ts";

export interface ParsedDocument {
  readonly document: Document.Parsed;
  /** Only the first, since those after it are mostly its echoes. */
  readonly syntaxError: TextError | undefined;
}

/** Throws `LimitError` as soon as a limit is passed, without reading the rest. */
export function parseDocuments(text: string): ParsedDocument[] {
  const strict = compose(text, new Lexer());
  if (countErrors(strict) === 0) return strict;
  // The strict reading is the better one at placing a quote or a bracket that was never closed.
  const lenient = compose(text, lenientLexer());
  return lenient.length === strict.length && countErrors(lenient) < countErrors(strict) ? lenient : strict;
}

function countErrors(documents: readonly ParsedDocument[]): number {
  return documents.filter(({ syntaxError }) => syntaxError).length;
}

function compose(text: string, lexer: Lexer): ParsedDocument[] {
  // Duplicate keys are found later, as the parser's own check takes quadratic time.
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false, merge: false });
  return Array.from(composer.compose(tokenize(text, lexer)), (document) => ({
    document,
    syntaxError: explainSyntaxError(document, text),
  }));
}

function* tokenize(text: string, lexer: Lexer): Generator<CST.Token> {
  const parser = new Parser();
  let documents = 0;
  let broken = false;
  for (const lexeme of lexer.lex(text)) {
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

/** Only saves time: the exact count is checked later, as comments can add to this one. */
function refuseLongNodeList([, root, list]: readonly CST.Token[]): void {
  if (!CST.isCollection(list) || list.items.length <= MAX_NODES + 2 || !CST.isCollection(root)) return;
  const key = root.items.at(-1)?.key;
  if (CST.isScalar(key) && /^"?nodes"?$/.test(key.source)) throw new LimitError(TOO_MANY_NODES, list.offset);
}

type LexerState = "parseFlowCollection" | "parseQuotedScalar";
type LexerInternals = { indentNext: number } & Partial<Record<LexerState, () => Generator<string>>>;

/**
 * Go takes any indentation inside brackets and quotes, and real configs rely on that. The lexer has no
 * option for it, so this reaches inside. Should that part of it change, it is merely strict again.
 */
function lenientLexer(): Lexer {
  const lexer = new Lexer();
  const internals = lexer as unknown as LexerInternals;
  for (const state of ["parseFlowCollection", "parseQuotedScalar"] as const) {
    const lex = internals[state]?.bind(lexer);
    if (lex === undefined) continue;
    internals[state] = function* () {
      const { indentNext } = internals;
      internals.indentNext = 0;
      const next: unknown = yield* lex();
      internals.indentNext = indentNext;
      return next;
    };
  }
  return lexer;
}
