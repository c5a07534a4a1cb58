const LONGEST_QUOTE = 80;

/** Quotes a user's text for a message: shortened, and with invisible characters spelled out. */
export function quote(text: string): string {
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text;
  return JSON.stringify(short).replace(
    /(?! )[\p{C}\p{Z}]/gu,
    (character) => `\\u${(character.codePointAt(0) ?? 0).toString(16).padStart(4, "0")}`,
  );
}

/** `a, b or c` */
export function alternatives(words: readonly string[]): string {
  return [words.slice(0, -1).join(", "), ...words.slice(-1)].filter((part) => part !== "").join(" or ");
}

/** The candidate that `word` is most likely a slip for, if any is near enough. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const typed = simplify(word);
  let best: { candidate: string; distance: number } | undefined;
  for (const candidate of candidates) {
    const meant = simplify(candidate);
    const allowed = Math.min(3, Math.max(1, Math.floor(meant.length / 4)));
    const near = Math.abs(typed.length - meant.length) <= allowed;
    let distance = near ? editDistance(typed, meant) : Infinity;
    if (distance > allowed) distance = typed.length >= 4 && meant.includes(typed) ? 4 : Infinity;
    if (distance < (best?.distance ?? Infinity)) best = { candidate, distance };
  }
  return best?.candidate;
}

/** Suggests the nearest candidate, or else lists them all. */
export function suggest(word: string, candidates: readonly string[]): string {
  const meant = nearest(word, candidates);
  return meant === undefined ? `expected ${alternatives(candidates)}` : `did you mean "${meant}"?`;
}

function simplify(word: string): string {
  return word.toLowerCase().replace(/[-_\s]/g, "");
}

/** Counts insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  const width = b.length + 1;
  const table: number[] = [];
  const at = (i: number, j: number): number => table[i * width + j] ?? Infinity;
  for (let i = 0; i <= a.length; i++) {
    for (let j = 0; j <= b.length; j++) {
      if (i === 0 || j === 0) {
        table.push(i + j);
        continue;
      }
      const substituted = at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      table.push(
        Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, substituted, swapped ? at(i - 2, j - 2) + 1 : Infinity),
      );
    }
  }
  return at(a.length, b.length);
}
