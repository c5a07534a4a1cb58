import type { Bytes } from "../../contract/provider/index.ts";

const MASK = "REDACTED";
/** What follows the scheme of any URL with a password, whether or not we know that password. */
const USER_INFO = String.raw`(?<=://)[^\s/"]{1,512}(?=@(?!sha256:))`;
/** A longer secret is looked for piece by piece, which bounds a match and so what a stream holds back. */
const LONGEST_PIECE = 64;
const LONGEST_MATCH = 8192;
/** A shorter secret counts only as a whole word, or little of a log would be left. */
const SHORTEST_IN_A_WORD = 4;
const SHORTEST_LINE = 8;
const CLUE_LENGTH = 4;
const WORDS = new RegExp(String.raw`\w{${CLUE_LENGTH},}`, "g");

/** Takes secrets out of logs, however often they were escaped on their way there. */
export class Redactor {
  /**
   * The pieces of the secrets, each under a clue: a few of its letters and digits, which no escaping changes, or else "".
   * A cluster's Secrets are too many for one pattern, so a text is searched only for the pieces whose clue it holds.
   */
  readonly #piecesByClue = new Map<string, string[]>();

  constructor(secrets: readonly string[]) {
    const forms = [...new Set(secrets)].flatMap((secret) => [...linesOf(secret), ...base64Forms(secret)]);
    for (const piece of new Set(forms.flatMap(piecesOf))) {
      const clue = piece.match(WORDS)?.at(-1)?.slice(-CLUE_LENGTH) ?? "";
      const pieces = this.#piecesByClue.get(clue) ?? [];
      pieces.push(piece);
      this.#piecesByClue.set(clue, pieces);
    }
  }

  text(text: string): string {
    const bytes = Buffer.from(text).toString("latin1");
    return this.#redact(bytes, 0, bytes.length).output.toString();
  }

  json(value: unknown): string {
    return `${JSON.stringify(value, (_, item: unknown) => (typeof item === "string" ? this.text(item) : item), 2)}\n`;
  }

  async *stream(chunks: Bytes): Bytes {
    let text = "";
    let done = 0;
    for await (const chunk of chunks) {
      text += Buffer.from(chunk).toString("latin1");
      const { output, end } = this.#redact(text, done, text.length - LONGEST_MATCH);
      yield output;
      // The patterns look a few characters back.
      done = Math.min(end, "://".length);
      text = text.slice(end - done);
    }
    yield this.#redact(text, done, text.length).output;
  }

  /** Goes past `to` only to finish a secret that starts before it. */
  #redact(text: string, from: number, to: number): { output: Buffer; end: number } {
    let output = "";
    let end = from;
    if (to <= from) return { output: Buffer.alloc(0), end };
    const pattern = this.#patternFor(text);
    pattern.lastIndex = from;
    for (const { index, 0: match } of text.matchAll(pattern)) {
      if (index >= to) break;
      output += text.slice(end, index) + MASK;
      end = index + match.length;
    }
    return { output: Buffer.from(output + text.slice(end, to), "latin1"), end: Math.max(end, to) };
  }

  /** The text is bytes that were read as Latin-1, since logs need not be valid text. */
  #patternFor(text: string): RegExp {
    const clues = new Set([""]);
    for (const word of new Set(text.match(WORDS))) {
      for (let end = CLUE_LENGTH; end <= word.length; end++) {
        const clue = word.slice(end - CLUE_LENGTH, end);
        if (this.#piecesByClue.has(clue)) clues.add(clue);
      }
    }
    const pieces = [...clues].flatMap((clue) => this.#piecesByClue.get(clue) ?? []);
    return new RegExp(
      [USER_INFO, ...pieces.sort((a, b) => b.length - a.length).map(patternOf)].join("|"),
      "g",
    );
  }
}

/** A log puts its own prefix before each line. */
function linesOf(secret: string): string[] {
  const lines = secret.trim().split(/\s*\n\s*/);
  return lines.length === 1 ? lines : lines.filter(({ length }) => length >= SHORTEST_LINE);
}

/** Inside a longer text it may start at any byte of a group of three, and its ends mix with their neighbours. */
function base64Forms(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const embedded = [0, 1, 2].map((lead) =>
    Buffer.concat([Buffer.alloc(lead), bytes])
      .toString("base64")
      .slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3)),
  );
  return [bytes.toString("base64"), ...embedded].filter(({ length }) => length >= SHORTEST_IN_A_WORD);
}

function piecesOf(text: string): string[] {
  const characters = Array.from(text);
  const count = Math.ceil(characters.length / LONGEST_PIECE);
  const boundary = (index: number): number => Math.floor((index * characters.length) / count);
  return Array.from({ length: count }, (_, index) =>
    characters.slice(boundary(index), boundary(index + 1)).join(""),
  );
}

function patternOf(piece: string): string {
  const characters = Array.from(piece);
  const pattern = characters
    .filter((character, index) => character !== "\\" || characters[index - 1] !== "\\")
    .map(spellingsOf)
    .join("");
  return characters.length < SHORTEST_IN_A_WORD ? String.raw`(?<!\w)${pattern}(?!\w)` : pattern;
}

/** A character as it is, and as URLs, systemd, JSON, TOML and Go write it, also one inside another. */
function spellingsOf(character: string): string {
  if (/\w/.test(character)) return character;
  // One pattern for a whole run of them, since several in a row could take for ever to fail.
  if (character === "\\") return String.raw`(?:\\|%%?(?:25)?5[cC]){1,64}`;
  const hex = (code: number, width: number): string =>
    code
      .toString(16)
      .padStart(width, "0")
      .replaceAll(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const bytes = [...Buffer.from(character)];
  const backslashes = String.raw`\\{1,8}`;
  const raw = bytes.map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
  const spellings = [
    bytes.map((byte) => `(?:%%?(?:25)?|${backslashes}x)${hex(byte, 2)}`).join(""),
    character
      .split("")
      .map((unit) => `${backslashes}u${hex(unit.charCodeAt(0), 4)}`)
      .join(""),
    ...(character === "%" ? ["%%"] : character === "\t" ? [`${backslashes}t`] : []),
    String.raw`\\{0,7}${raw}`,
  ];
  return `(?:${spellings.join("|")})`;
}
