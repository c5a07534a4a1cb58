// Runs in a package after tsc. Node.js cannot import text, so each embedded program becomes a module in dist.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isEmbedded, moduleOf } from "./embedded.js";

/** @param {string} folder */
const filesIn = (folder) => readdirSync(folder, { recursive: true, encoding: "utf8" });

for (const file of filesIn("src").filter(isEmbedded)) {
  const target = join("dist", `${file}.js`);
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, moduleOf(readFileSync(join("src", file), "utf8")));
}

for (const file of filesIn("dist").filter((name) => name.endsWith(".js"))) {
  const path = join("dist", file);
  const code = readFileSync(path, "utf8");
  const linked = code.replace(/^(import \w+ from "[^"]+)";$/gm, (line, start) =>
    isEmbedded(start) ? `${start}.js";` : line,
  );
  if (linked !== code) writeFileSync(path, linked);
}
