import { stripVTControlCharacters } from "node:util";
import type { Sink } from "../host.ts";

const PROGRAM = /kindred|kind|kubectl|docker|podman|nerdctl|sudo|tar/.source;
/** A command without quotes. It begins a line or follows a colon, and runs to the end of the line. */
const BARE_COMMAND = new RegExp(String.raw`(?<=^ *|: )(?:${PROGRAM})(?: [\w-]+){0,3}(?: [-|].*)?$`);
/** A word with the spaces before it. Text in quotes or backticks, which may be a command, is part of one word. */
const WORD = /\s*(?:`[^`]*`|"(?:\\.|[^"\\])*"|\S)+/g;
/** The indentation of a line, with the mark of a list item or a check. */
const MARGIN = /^ *(?:[-!✓✗] )?/;

/** Off a terminal nothing wraps, so that scripts can search for whole messages. */
export function widthOf({ isTTY, columns }: Sink): number {
  return isTTY && columns ? columns : Infinity;
}

/**
 * Breaks long lines between words, and never inside a command. A command that is too long gets a line of its own,
 * which the terminal folds without adding a line break to what the user copies.
 */
export function wrap(text: string, width: number): string {
  return text
    .split("\n")
    .flatMap((line) => (lengthOf(line) > width ? wrapLine(line, width) : line))
    .join("\n");
}

function wrapLine(text: string, width: number): string[] {
  const margin = MARGIN.exec(text)?.[0] ?? "";
  const [first = "", ...words] = wordsOf(text.slice(margin.length));
  const lines: string[] = [];
  let line = margin + first;
  for (const word of words) {
    if (lengthOf(line + word) <= width) line += word;
    else {
      lines.push(line);
      line = " ".repeat(margin.length) + word.trimStart();
    }
  }
  return [...lines, line];
}

function wordsOf(text: string): string[] {
  const start = BARE_COMMAND.exec(text)?.index;
  if (start === undefined) return text.match(WORD) ?? [];
  return start === 0 ? [text] : [...wordsOf(text.slice(0, start)), ` ${text.slice(start)}`];
}

function lengthOf(text: string): number {
  return stripVTControlCharacters(text).length;
}
