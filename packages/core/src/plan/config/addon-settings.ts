import { getPath, isList, isRecord, type JsonRecord } from "../../base/records.ts";
import type { Addon } from "../../contract/addon.ts";
import { isNull, parseBoolean, parseNumber, resolveScalar, type ScalarTree } from "../yaml/tree.ts";
import { reportUnknownKey } from "./fields.ts";
import type { Place } from "./problems.ts";

/** What an addon takes, as JSON Schema. Empty if its schema cannot be put that way. */
export function addonJsonSchema({ schema }: Addon): JsonRecord {
  try {
    return schema["~standard"].jsonSchema.input({ target: "draft-07" });
  } catch {
    return {};
  }
}

/**
 * Checks an addon's settings with its own schema. Before that they get the same leniency, and the same
 * suggestions, as the rest of a config. No value is ever quoted, since any may be a password.
 */
export async function readAddonSettings(addon: Addon, place: Place): Promise<unknown> {
  const root = addonJsonSchema(addon);
  const result = await addon.schema["~standard"].validate(shape(place, [root], root));
  if (result.issues === undefined) return result.value;
  for (const issue of result.issues.flatMap(narrow)) {
    const keys = (issue.path ?? []).map((step) => (typeof step === "object" ? step.key : step));
    const field = keys.reduce<Place>(
      (parent, key) => parent.at(typeof key === "number" ? key : String(key)),
      place,
    );
    field.error(
      field.tree === undefined ? "this field is required" : issue.message.replace(/^Invalid input: /, ""),
    );
  }
  return undefined;
}

type Issue = NonNullable<Awaited<ReturnType<Addon["schema"]["~standard"]["validate"]>>["issues"]>[number];

/** Of a failed union zod says only "Invalid input". The branch that was meant says more. */
function narrow(issue: Issue): Issue[] {
  const branches = ("errors" in issue && isList(issue.errors) ? issue.errors : []) as Issue[][];
  const meant = branches.find((issues) => issues.some(({ path = [] }) => path.length > 0));
  if (meant) {
    return meant.flatMap((inner) =>
      narrow({ ...inner, path: [...(issue.path ?? []), ...(inner.path ?? [])] }),
    );
  }
  if (branches.length === 0 || issue.message !== "Invalid input") return [issue];
  const expectations = branches
    .flat()
    .map(({ message }) => message.replace(/^Invalid input: |, received \w+$/g, ""));
  return [{ ...issue, message: expectations.join(", or ") }];
}

/** The plain value at `place`, in the form that one of the schemas wants, where it can be had. */
function shape(place: Place, schemas: readonly unknown[], root: JsonRecord): unknown {
  const { tree } = place;
  const options = schemas.flatMap((schema) => branchesOf(schema, root, 0));
  if (tree === undefined) return undefined;
  if (tree.type === "scalar") return coerce(tree, options);
  if (tree.type === "list") {
    const items = options.map((option) => option.items);
    return tree.items.map((_, index) => shape(place.at(index), items, root));
  }
  const objects = options.filter((option) => allows(option, "object"));
  const known = objects.flatMap(({ properties }) => (isRecord(properties) ? Object.keys(properties) : []));
  const closed = objects.length > 0 && objects.every((option) => option.additionalProperties === false);
  const entries = [...tree.entries].flatMap(([key, { value }]) => {
    if (closed && !known.includes(key)) {
      reportUnknownKey(place, key, known);
      return [];
    }
    const field = objects.map(
      (option) => getPath(option, ["properties", key]) ?? option.additionalProperties,
    );
    return isNull(value) ? [] : [[key, shape(place.at(key), field, root)] as const];
  });
  return Object.fromEntries(entries);
}

function coerce(scalar: ScalarTree, options: readonly JsonRecord[]): unknown {
  const value = resolveScalar(scalar);
  const wants = (...types: string[]): boolean =>
    options.some((option) => types.some((type) => allows(option, type)));
  const words = options.flatMap((option) => (isList(option.enum) ? option.enum : [option.const]));
  if (value === null || words.includes(value)) return value;
  const word = words.find(
    (candidate) => typeof candidate === "string" && candidate.toLowerCase() === scalar.text.toLowerCase(),
  );
  if (word !== undefined) return word;
  // Where text will do, `1.10` and `no` keep their spelling.
  if (wants("string") && (typeof value === "string" || String(value) !== scalar.text)) return scalar.text;
  if (wants("boolean")) {
    const flag = parseBoolean(scalar.text.toLowerCase());
    if (flag !== undefined) return flag;
  }
  const number = wants("number", "integer") ? parseNumber(scalar.text) : undefined;
  return number ?? (wants("string") ? scalar.text : value);
}

function allows(schema: JsonRecord, type: string): boolean {
  return [schema.type].flat().includes(type);
}

/** A schema and its alternatives, with local references followed. */
function branchesOf(schema: unknown, root: JsonRecord, depth: number): JsonRecord[] {
  if (!isRecord(schema) || depth > 8) return [];
  const referred =
    typeof schema.$ref === "string" ? getPath(root, schema.$ref.split("/").slice(1)) : undefined;
  const inner = [referred, schema.anyOf, schema.oneOf, schema.allOf].flat();
  return [schema, ...inner.flatMap((branch) => branchesOf(branch, root, depth + 1))];
}
