// YAML that parsers disagree on. kubectl takes all of it.
import fc from "fast-check";

const words = (text: string): string[] => text.trim().split(/\s+/);

const SCALARS = [
  ...words(String.raw`
    . .. ._ -. +. .5 5. 1.0 1.10 -0 -0.0 +1 1e3 1E3 1e e3 E5 1e+21 1e-7 1_000 1__0 _1 0644 0o644 089 0x1F 0X1f 0b101
    -0x1 0x 1:30 190:20:30 1.2.3 9007199254740993 9223372036854775807 18446744073709551615 123456789012345678901234
    y n Y yes No ON off oN tRue True nULL nan inf = ~x 2024-01-31 2024-1-3 2001-12-14T21:59:43.10Z a#b a:b -a ü 😀
    "\x85" "\x7f" "\u2028" "\ufeff" "\0" "\e" "\_" "\N" "\U0001F600" "<&>" 'it''s' "" '1'
  `),
  ...[
    "!!str 1",
    "!!str yes",
    '!!int "12"',
    "!!float 1",
    "!!bool yes",
    "!!binary aGk=",
    "!own 12",
    "!own text",
  ],
  ...["! 12", "2001-12-14 21:59:43", "!!timestamp 2024-01-31", "[a: 1, 010]", "{1: ., on: .5}"],
  ...[
    "|\n    a\n     b",
    "|+\n    a\n",
    ">-\n    a\n    b\n\n    c",
    "|2\n      a",
    "a\n    b",
    '"a\\\n    b"',
  ],
];
/** No two of them become the same key, of which kubectl would keep either. */
const KEYS = [...words(`a . yes off 1 0x1F 010 1.50 1e3 2024-01-31 12:30 __proto__ "~" '<<' ü =`), "!!str 7"];
/** A node's own manifest that holds one of these is read by kubectl, and not by the API server. */
const NOT_PLAIN = [
  "!!set {a: 1}",
  `'":null,}'`,
  "~",
  "null",
  "",
  "[~, {a: ~}]",
  "{a: ~, b: 1, c: ~}",
  '!!null ""',
];
const EXTRAS = [
  "  a: again\n",
  '  quote: "it\\\'s"\n',
  "  from: &b {p: 1, q: 2}\n  merged: {q: 0, <<: *b, p: 3}\n",
];

/** The `spec` sections of objects, with every scalar among them. Plain ones have no nulls, merges or repeated keys. */
export function oddSpecs({ seed, isPlain }: { readonly seed: number; readonly isPlain: boolean }): string[] {
  const scalars = [...SCALARS, ...(isPlain ? [] : NOT_PLAIN)];
  const keys = fc.shuffledSubarray(isPlain ? KEYS.filter((key) => key !== "'<<'") : KEYS, { minLength: 6 });
  const values = fc.shuffledSubarray(scalars, { minLength: scalars.length });
  const [order = []] = fc.sample(values, { seed, numRuns: 1 });
  let next = 0;
  return fc.sample(fc.tuple(keys, fc.constantFrom(...EXTRAS)), { seed, numRuns: 25 }).map(([keys, extra]) => {
    const lines = keys.map((key) => `  ${key}: ${order[next++ % order.length] ?? ""}\n`);
    return `spec:\n${lines.join("")}${isPlain ? "" : extra}`;
  });
}
