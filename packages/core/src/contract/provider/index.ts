// All that a provider needs from core, with none of core's dependencies.
export { hasCode, ignoring, KindredError, messageOf, type KindredErrorOptions } from "../../base/errors.ts";
export type { ErrorCode } from "../../base/error-codes.ts";
export { findProgram, withVariables } from "../../base/programs.ts";
export * from "./contract.ts";
export type * from "./containers.ts";
export type * from "./engine.ts";
export type * from "./resources.ts";
