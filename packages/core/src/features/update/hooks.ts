import type { Hooks } from "../../kernel/context/context.ts";

export const updateHooks: Hooks = {
  async check(context, { controlPlane }) {
    const { readChangeMark } = await import("../../kernel/reconfigure/mark.ts");
    const mark = await readChangeMark(controlPlane, context);
    if (!mark) return [];
    const message = `A \`kindred ${mark.command}\` has not finished, so the cluster may be partly changed`;
    return [
      { id: "change", status: "failed", message, remedy: "Repeat that command, unless it is still running." },
    ];
  },
};
