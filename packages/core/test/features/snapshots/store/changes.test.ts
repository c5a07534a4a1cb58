import fc from "fast-check";
import { expect, test } from "vitest";
import {
  changesBetween,
  foreignPaths,
  listingCommand,
  nullSeparated,
  parseListing,
} from "../../../../src/features/snapshots/store/changes.ts";

test("never removes what lies under a mount", () => {
  const image = new Map(
    [
      ["/opt", "d"],
      ["/opt/é", "d"],
      ["/opt/é/file", "f"],
      ["/opt/gone", "f"],
    ].map(([path, facts]) => [Buffer.from(path).toString("latin1"), facts]),
  );
  const foreign = foreignPaths(["/", "/var", "/opt/é"]);
  expect(changesBetween(image, new Map([["/opt", "d"]]), foreign)).toEqual({
    changed: [],
    removed: ["/opt/gone"],
  });
});

test("takes a mount point's name literally", () => {
  expect(listingCommand(["/data[1]*"])).toContain(String.raw`/data\[1]\*`);
});

test("keeps every byte of a file's name", () => {
  const name = Buffer.from([0x2f, 0xff, 0x0a, 0x2d]);
  const listing = parseListing(Buffer.concat([name, Buffer.from("\0f 644\0")]));
  expect(nullSeparated([...listing.keys()])).toEqual(
    Buffer.concat([Buffer.from("."), name, Buffer.from([0])]),
  );
});

const { directory } = fc.letrec((tie) => ({
  directory: fc.dictionary(fc.constantFrom("a", "ab", "b"), tie("entry")),
  entry: fc.oneof({ maxDepth: 3 }, fc.constantFrom("f 1", "f 2", "l 1"), tie("directory")),
}));
const flatten = (tree, parent = "") =>
  Object.entries(tree).flatMap(([name, entry]) =>
    typeof entry === "string"
      ? [[`${parent}/${name}`, entry]]
      : [[`${parent}/${name}`, "d"], ...flatten(entry, `${parent}/${name}`)],
  );
const listings = directory.map((tree) => new Map(flatten(tree)));

test("the changes turn any image into the node", () => {
  const property = fc.property(listings, listings, (image, node) => {
    const { changed, removed } = changesBetween(image, node, []);
    const kept = [...image].filter(([path]) => !removed.some((gone) => `${path}/`.startsWith(`${gone}/`)));
    expect(new Map([...kept, ...changed.map((path) => [path, node.get(path)])])).toEqual(node);
    expect(kept.filter(([path, facts]) => node.get(path)[0] !== facts[0])).toEqual([]);
  });
  fc.assert(property, { seed: 8 });
});
