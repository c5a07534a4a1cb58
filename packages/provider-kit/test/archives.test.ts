import { Readable } from "node:stream";
import { pack } from "tar-stream";
import { expect, test } from "vitest";
import { splitArchive, withTopEntry } from "../src/copy/archives.ts";
import { archiveOf, entriesOf } from "../src/testing/archive.ts";

test("sends each entry to the deepest directory that holds it", async () => {
  const names = ["var/a", "var/lib/b", "various", "var/c"];
  const received: string[] = [];
  await splitArchive(
    archiveOf(names.map((name) => ({ name, content: name }))),
    ["var", "var/lib"],
    async (directory, part) => {
      for (const { name, content } of await entriesOf(part)) received.push(`${directory}|${name}|${content}`);
    },
  );
  expect(received).toEqual(["var|a|var/a", "var/lib|b|var/lib/b", "|various|various", "var|c|var/c"]);
});

test("renames the target of a hard link, but not of a symbolic one", async () => {
  const archive = pack();
  const long = "x".repeat(120);
  archive.entry({ name: `_data/${long}` }, "content");
  archive.entry({ name: "_data/hard", type: "link", linkname: `_data/${long}` });
  archive.entry({ name: "_data/soft", type: "symlink", linkname: "_data/file" });
  archive.finalize();
  expect(await entriesOf(withTopEntry(archive, "var"))).toMatchObject([
    { name: `var/${long}` },
    { name: "var/hard", link: `var/${long}` },
    { name: "var/soft", link: "_data/file" },
  ]);
});

test("fails as its receiver does, in the middle of a large file", async () => {
  const failure = new Error("Disk full");
  const archive = archiveOf([{ name: "var/large", content: Buffer.alloc(1 << 24) }]);
  await expect(splitArchive(archive, ["var"], () => Promise.reject(failure))).rejects.toBe(failure);
});

test("fails as its source does, in the middle of a file", async () => {
  const failure = new Error("Read error");
  const whole = Buffer.concat(
    await Readable.from(archiveOf([{ name: "var/file", content: Buffer.alloc(9000) }])).toArray(),
  );
  async function* broken() {
    yield whole.subarray(0, 2000);
    await new Promise(setImmediate);
    throw failure;
  }
  await expect(splitArchive(broken(), ["var"], async (_, part) => void (await entriesOf(part)))).rejects.toBe(
    failure,
  );
  await expect(entriesOf(withTopEntry(broken(), "top"))).rejects.toBe(failure);
});
