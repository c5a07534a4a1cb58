import fc from "fast-check";

// Few keys, so that two values often share one.
const key = fc.constantFrom("a", "b", "c", "d/e", "~f");

export const { records } = fc.letrec<{ records: Record<string, unknown>; value: unknown }>((tie) => ({
  records: fc.dictionary(key, tie("value"), { noNullPrototype: true }),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, 0, 1.5, "", "x"),
    fc.array(tie("value"), { maxLength: 3 }),
    tie("records"),
  ),
}));
