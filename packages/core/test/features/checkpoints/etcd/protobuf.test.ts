import fc from "fast-check";
import { expect, test } from "vitest";
import { withEditedText } from "../../../../src/features/checkpoints/etcd/objects.ts";
import { Message } from "../../../../src/features/checkpoints/etcd/protobuf.ts";
import { stored } from "../../../world/etcd.ts";

const bytes = fc.uint8Array({ maxLength: 300, size: "max" }).map((array) => Buffer.from(array));
const SEEDED = { seed: 16, numRuns: 100 };

test("replacing a field leaves the bytes of all others, of any wire type", () => {
  // Field 1 is the varint -1, field 2 has 64 bits, and field 3 has 32.
  const scalars = Buffer.from(
    `08${"ff".repeat(9)}01 11${"07".repeat(8)} 1d${"07".repeat(4)}`.replaceAll(" ", ""),
    "hex",
  );
  const edits = fc.array(fc.tuple(fc.integer({ min: 4, max: 40 }), fc.option(bytes, { nil: undefined })));
  fc.assert(
    fc.property(edits, (edits) => {
      const edited = edits.reduce((message, edit) => message.with(...edit), new Message(scalars));
      for (const [number, payload] of new Map(edits)) expect(edited.get(number)).toEqual(payload);
      expect(edited.bytes.subarray(0, scalars.length)).toEqual(scalars);
    }),
    SEEDED,
  );
  expect(() => new Message(scalars.subarray(0, -1))).toThrow("cut short");
});

test("one text of a ConfigMap is edited, and all else keeps its bytes", () => {
  const configMap = (text) =>
    stored({
      1: { 1: "name" },
      2: [
        { 1: "Corefile", 2: text },
        { 1: "other", 2: "old" },
      ],
      3: { 1: "binary" },
    });
  expect(withEditedText(configMap("old"), "Corefile", (text) => `${text}er`)).toEqual(configMap("older"));
});
