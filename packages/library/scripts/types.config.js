import { resolve } from "node:path";
import { dts } from "rollup-plugin-dts";

const packages = resolve(import.meta.dirname, "../..");

// Every install from a git URL runs this, so it checks nothing, and reads our packages as one program.
const compilerOptions = {
  noCheck: true,
  noEmitOnError: false,
  preserveSymlinks: false,
  paths: {
    "@kindred/core/addon": [`${packages}/core/src/addon.ts`],
    "@kindred/core/internal": [`${packages}/core/src/internal.ts`],
    "@kindred/core/provider": [`${packages}/core/src/contract/provider/index.ts`],
    "@kindred/testing/vitest": [`${packages}/testing/src/vitest.ts`],
    "@kindred/*": [`${packages}/*/src/index.ts`],
  },
};

export default {
  input: { index: "src/index.ts", testing: "src/testing.ts", vitest: "src/vitest.ts" },
  output: { dir: "bundle", entryFileNames: "[name].d.ts", chunkFileNames: "shared.d.ts" },
  // No exported type names zod, so its imports are dropped unread.
  external: [/^node:/, "zod", "vitest"],
  treeshake: { moduleSideEffects: false },
  // Those types are reached only through aliases that the entries export.
  onwarn: (warning, warn) => warning.message.includes("private shared type exports") || warn(warning),
  plugins: [dts({ respectExternal: true, compilerOptions })],
};
