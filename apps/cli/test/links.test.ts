import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const ROOT = new URL("../../../", import.meta.url);
const inside = (directory: string, recursive = false) =>
  readdirSync(new URL(directory, ROOT), { recursive, encoding: "utf8" }).map((name) => directory + name);
const pages = [
  "README.md",
  "CONTRIBUTING.md",
  ...inside("docs/", true),
  ...inside(".changeset/"),
  ...["apps/", "examples/", "packages/"].flatMap((top) => inside(top)).map((folder) => `${folder}/README.md`),
].filter((page) => page.endsWith(".md") && existsSync(new URL(page, ROOT)));

const proseOf = (page: URL) => readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");

/** As GitHub names them. */
const anchorsOf = (page: URL) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(
    ([, heading = ""]) =>
      `#${heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-")}`,
  );

test.each(pages)("every relative link and anchor in %s resolves", (path) => {
  const page = new URL(path, ROOT);
  const broken = [...proseOf(page).matchAll(/\]\(([^)]+)\)/g)]
    .map(([, link = ""]) => link)
    .filter((link) => {
      const target = new URL(link, page);
      if (target.protocol !== "file:") return false;
      return !existsSync(target) || (target.hash !== "" && !anchorsOf(target).includes(target.hash));
    });
  expect(broken).toEqual([]);
});
