import { readJsonPatch, readMergePatch, readToml } from "../patches/read.ts";
import type { CopyBudget } from "../yaml/limits.ts";
import { LimitError, TextError } from "../yaml/text-error.ts";
import type { ScalarTree } from "../yaml/tree.ts";
import type { Field } from "./fields.ts";
import { type Place, positionOf } from "./problems.ts";

export const yamlMergePatch = patchText(readMergePatch);
export const jsonPatch = patchText(readJsonPatch);
export const tomlMergePatch = patchText(readToml);

/** A string in another language, which is parsed now so that its mistakes are reported with the rest. */
function patchText(parse: (text: string, budget: CopyBudget) => unknown): Field<string> {
  return {
    schema: { type: "string" },
    read(place) {
      const { tree, problems } = place;
      if (tree === undefined || !place.given) return undefined;
      if (tree.type !== "scalar") {
        place.error(`a patch is a string: put "|" before it, and indent its lines below that`);
        return undefined;
      }
      try {
        parse(tree.text, problems.budget);
      } catch (error) {
        if (!(error instanceof TextError)) throw error;
        reportInside(place, tree, error);
        if (error instanceof LimitError) throw problems.toError();
      }
      return tree.text;
    },
  };
}

function reportInside(place: Place, patch: ScalarTree, error: TextError): void {
  const { line, column } = positionOf(patch.text, Math.min(error.offset ?? 0, patch.text.trimEnd().length));
  if (patch.style !== "literal" || patch.offset === undefined) {
    place.error(`at line ${line}, column ${column} of the patch, ${error.message}`);
    return;
  }
  // Each line of a literal block is the end of a line of the file, starting below the block's header.
  const { text } = place.problems;
  let end = patch.offset - 1;
  for (let passed = 0; passed <= line; passed++) {
    const next = text.indexOf("\n", end + 1);
    end = next === -1 ? text.length : next;
  }
  const length = patch.text.split("\n", line).at(-1)?.length ?? 0;
  place.problems.error(end - length + column - 1, error.message, place.path);
}
