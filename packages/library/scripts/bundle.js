// Bundles the library, so that the package kindred has no dependencies. types.config.js does the same for its types.
import { bundle } from "../../../tools/build/bundler.js";

// The cloud provider's addon stays outside, as it starts the program beside it. The path is from the bundle.
const addon = "../../../apps/ccm/dist/addon.js";

await bundle("bundle", {
  entryPoints: ["src/index.ts", "src/testing.ts", "src/vitest.ts"],
  external: ["vitest", addon],
  alias: { "@kindred/ccm/src/addon/index.js": addon },
});
