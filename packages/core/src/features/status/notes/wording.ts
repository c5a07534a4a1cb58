// The parts that notes are written from.
import type { Check } from "../../../contract/operations.ts";
import type { Context } from "../../../kernel/context/context.ts";
import type { Named, Subject } from "./subject.ts";

const NAMES_SHOWN = 3;

/** How to turn on what one of create's flags does. */
export function turnOn({ cluster }: Context, { record }: Subject, flag: string): string {
  return record
    ? `kindred update cluster ${flag} --name ${cluster.name}`
    : `Create the cluster with \`kindred create cluster ${flag}\`, as one that kind made cannot be changed.`;
}

/** As `Service app/web has` or `Services a/b, a/c, a/d and 2 more have`. */
export function theseHave(objects: readonly Named[], singular: string, plural = `${singular}s`): string {
  const names = objects
    .slice(0, NAMES_SHOWN)
    .map(({ metadata }) => `${metadata.namespace ?? ""}/${metadata.name}`);
  const more = objects.length > NAMES_SHOWN ? ` and ${objects.length - NAMES_SHOWN} more` : "";
  return objects.length === 1
    ? `${singular} ${names.join()} has`
    : `${plural} ${names.join(", ")}${more} have`;
}

/** A warning, so that it leaves the exit status as it is. */
export function note(id: string, message: string, remedy: string): Check {
  return { id, status: "warning", message, remedy };
}
