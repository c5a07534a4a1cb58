import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, packRoot } from "../workspace.js";
import { asUser } from "./installed.ts";
import { blocksOf } from "./pages.ts";

/** The examples of docs/reference/library.md that a test runs, by the file that each is saved as. */
const EXAMPLES = { create: "The library", typed: "Typed configs" };

export const exampleOf = (name) =>
  blocksOf("reference/library.md", "ts").find(({ heading }) => heading === EXAMPLES[name]);

/** Installs the tarball into a new project with no network, and compiles the examples there. */
export async function libraryProject(root) {
  const project = join(root, "project");
  const tarball = await packRoot(root);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await asUser()("npm", ["install", "--offline", tarball], { cwd: project });

  mkdirSync(join(project, "node_modules/@types"));
  symlinkSync(
    realpathSync(join(checkout, "node_modules/@types/node")),
    join(project, "node_modules/@types/node"),
  );
  for (const name of Object.keys(EXAMPLES)) writeFileSync(join(project, `${name}.ts`), exampleOf(name).code);
  // With no skipLibCheck, so that a type which the package lacks is an error.
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2022",
    lib: ["es2022"],
    types: ["node"],
  };
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  await asUser()(join(checkout, "node_modules/.bin/tsc"), [], { cwd: project });
  return { project, tarball };
}
