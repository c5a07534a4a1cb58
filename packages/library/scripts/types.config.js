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
    "@kindred/core/provider": [`${packages}/core/src/contract/provider/index.ts`],
    "@kindred/*": [`${packages}/*/src/index.ts`],
  },
};

export default {
  input: { index: "src/index.ts" },
  output: { dir: "bundle", entryFileNames: "[name].d.ts", chunkFileNames: "shared.d.ts" },
  // No exported type names zod, so its imports are dropped unread.
  external: [/^node:/, "zod"],
  treeshake: { moduleSideEffects: false },
  plugins: [dts({ respectExternal: true, compilerOptions })],
};
