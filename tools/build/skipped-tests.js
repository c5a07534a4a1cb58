// Some unit tests run shell scripts or use what only Unix has. Elsewhere their files are reported as skipped. They are
// told by their text, so that a new or moved test needs no entry in a list.

/** @type {{ what: string, isMissingOn: (platform: string) => boolean, sign: RegExp }[]} */
const NEEDS = [
  {
    what: "the GNU tools of a node",
    isMissingOn: (platform) => platform !== "linux",
    sign: /"node:child_process".*\.sh"/s,
  },
  {
    what: "a Unix shell",
    isMissingOn: (platform) => platform === "win32",
    sign: /\bstubClient\b|#!\/bin\/(ba)?sh\\n|\(\s*"((ba)?sh|tar|mkfifo)",/,
  },
  {
    what: "Unix sockets, signals, devices or file modes",
    isMissingOn: (platform) => platform === "win32",
    sign: /\bstubServer\b|join\([^)]*\.sock"|kill\(.*"SIG|"\/dev\/zero"|\.mode & |\bgetuid\(/,
  },
];

/**
 * A vitest plugin that replaces each such file with one skipped test, whose title says what it needs.
 * @param {string} platform
 */
export function skippingWhatCannotRun(platform) {
  return {
    name: "skipped-tests",
    enforce: /** @type {const} */ ("pre"),
    /** @param {string} text @param {string} path */
    transform(text, path) {
      if (!path.endsWith(".test.ts")) return undefined;
      const need = NEEDS.find(({ isMissingOn, sign }) => isMissingOn(platform) && sign.test(text));
      return need && `import { test } from "vitest";\ntest.skip(${JSON.stringify(`needs ${need.what}`)});\n`;
    },
  };
}
