import config from "./vitest.config.js";

/** For scripts/test-credential-provider, which supplies the plugin and the image. */
export default { ...config, test: { ...config.test, include: ["test/suites/credentials-plugin.ts"] } };
