// The types of config fields. Each reads a value as kind would, and describes itself to editors.
import { alternatives, nearest, quote, suggest } from "../../base/wording.ts";
import { readJsonPatch, readMergePatch, readToml } from "../patches/read.ts";
import { type CopyBudget, LimitError, TextError } from "../yaml/limits.ts";
import { isNull, parseBoolean, parseNumber, type ScalarTree, textOf, type Tree } from "../yaml/tree.ts";
import { type Place, positionOf } from "./problems.ts";

export type JsonSchema = Readonly<Record<string, unknown>>;

export interface Field<T> {
  readonly schema: JsonSchema;
  /** `undefined` if the field is not given, or is wrong and has been reported. */
  read(place: Place): T | undefined;
}

export type ValueOf<F> = F extends Field<infer T> ? T : never;
type Shape = Readonly<Record<string, Field<unknown>>>;
export type Fields<S extends Shape> = { readonly [K in keyof S]?: ValueOf<S[K]> } & { readonly place: Place };

export function described<T>(description: string, field: Field<T>): Field<T> {
  return { ...field, schema: { description, ...field.schema } };
}

export function scalar<T>(
  schema: JsonSchema,
  expected: string,
  parse: (text: string) => T | undefined,
  advise: (text: string) => string = () => `expected ${expected}`,
): Field<T> {
  return {
    schema,
    read(place) {
      if (!place.given) return undefined;
      const text = textOf(place.tree);
      const value = text === undefined ? undefined : parse(text);
      if (text === undefined) reportType(place, expected);
      else if (value === undefined)
        place.error(`${quote(text)} is not valid; ${variableAdvice(text) ?? advise(text)}`);
      return value;
    },
  };
}

export function variableAdvice(text: string): string | undefined {
  return /\$[{(\w]/.test(text) ? "variables are not expanded, so fill them in first" : undefined;
}

export const text = scalar({ type: "string" }, "text", (value) => value);

/** Text that is often written as a number or a boolean. It keeps its spelling. */
export const anyScalar: Field<string> = {
  ...text,
  schema: { type: ["string", "number", "boolean", "null"] },
};

export const boolean = scalar({ type: "boolean" }, "true or false", (value) =>
  parseBoolean(value.toLowerCase()),
);

export function integer(minimum: number, maximum: number): Field<number> {
  return scalar(
    { type: "integer", minimum, maximum },
    `a whole number from ${minimum} to ${maximum}`,
    (value) => {
      const number = parseNumber(value) ?? NaN;
      return Number.isInteger(number) && number >= minimum && number <= maximum ? number : undefined;
    },
  );
}

/** Any letter case is taken. `synonyms` only improve the suggestion. */
export function oneOf<const T extends string>(
  values: readonly T[],
  synonyms: Readonly<Record<string, NoInfer<T>>> = {},
): Field<T> {
  const meanings = new Map(Object.entries(synonyms));
  return scalar(
    { enum: values },
    alternatives(values),
    (value) => values.find((candidate) => candidate.toLowerCase() === value.toLowerCase()),
    (value) => suggest(meanings.get(value.toLowerCase()) ?? value, values),
  );
}

/** Null items are left out, as kind leaves them out. An empty one is `empty`, if that is given. */
export function listOf<T>(item: Field<T>, empty?: T): Field<T[]> {
  return {
    schema: { type: ["array", "null"], items: item.schema },
    read(place) {
      if (!hasType(place, "list", `a list, with "- " before each item`)) return undefined;
      return place.tree.items.flatMap((tree, index) => {
        if (isNull(tree)) return [];
        const itemPlace = place.at(index);
        const value = itemPlace.given ? item.read(itemPlace) : empty;
        return value === undefined ? [] : [value];
      });
    },
  };
}

/** A key without a value has `empty`. */
export function mapOf<T>(value: Field<T>, empty: T): Field<Record<string, T>> {
  return {
    schema: { type: ["object", "null"], additionalProperties: value.schema },
    read(place) {
      if (!hasType(place, "map", `a map of "key: value" lines`)) return undefined;
      return Object.fromEntries(
        [...place.tree.entries.keys()].map((key) => [key, value.read(place.at(key)) ?? empty]),
      );
    },
  };
}

/** `explain` may know better than the nearest name what an unknown key was meant to be. */
export function record<S extends Shape>(
  shape: S,
  explain?: (key: string) => string | undefined,
): Field<Fields<S>> {
  const fields = Object.entries(shape);
  const properties = Object.fromEntries(fields.map(([key, field]) => [key, field.schema]));
  return {
    schema: { type: ["object", "null"], properties, additionalProperties: false },
    read(place) {
      if (!hasType(place, "map", `a map with lines such as "${fields[0]?.[0] ?? ""}: ..."`)) return undefined;
      for (const key of place.tree.entries.keys()) {
        if (!Object.hasOwn(shape, key)) reportUnknownKey(place, key, Object.keys(shape), explain?.(key));
      }
      return { ...Object.fromEntries(fields.map(([key, field]) => [key, field.read(place.at(key))])), place };
    },
  } as Field<Fields<S>>;
}

export function reportUnknownKey(place: Place, key: string, known: readonly string[], advice?: string): void {
  // Part of a value, and so of a password, becomes a key if a space or a pair of quotes is missing.
  const [, name = key, glued] = /^([^:=\s]+)([:=\s].)?/.exec(key) ?? [];
  if (/^\s/.test(key)) {
    place
      .key(key)
      .error("this line is indented with a special kind of space, as from a web page; use plain spaces");
  } else if (/^-\w/.test(key)) {
    place.key(key).error(`a list item needs a space after its "-"`);
  } else if (glued !== undefined) {
    place.key(key).error(`unknown field starting ${quote(name)}; a key is followed by a colon and a space`);
  } else if (!place.at(key).given && advice === undefined && nearest(key, known) === undefined) {
    place.key(key).error(`unknown field without a value; ${suggest("", known)}`);
  } else {
    place.key(key).error(`unknown field ${quote(key)}; ${advice ?? suggest(key, known)}`);
  }
}

function hasType<T extends "list" | "map">(
  place: Place,
  type: T,
  expected: string,
): place is Place & { tree: Tree & { type: T } } {
  if (place.given && place.tree?.type !== type) reportType(place, expected);
  return place.tree?.type === type;
}

function reportType(place: Place, expected: string): void {
  const found = place.tree?.type === "scalar" ? "a single value" : `a ${place.tree?.type ?? "null"}`;
  place.error(`expected ${expected}, but found ${found}`);
}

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
