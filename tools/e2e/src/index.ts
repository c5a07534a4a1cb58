export * from "./cluster.ts";
export * from "./engines.ts";
export * from "./environment.ts";
export * from "./eventually.ts";
export * from "./programs.ts";
