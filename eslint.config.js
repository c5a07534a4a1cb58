import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";
import { layers } from "./tools/lint/layers.js";

/** Lets the files import only the named @kindred packages, and never by a path into another package. */
function mayImport(files, allowed) {
  const regex = `^@kindred/(?!(${allowed.join("|")})(/|$))|^(\\.\\./)+((packages|apps)/)?[^/.]+/(src|dist)/`;
  const message =
    "Imports point one way: providers to provider-kit to core; addons to core; apps to core and addons.";
  const selector = `ImportExpression[source.value=/${regex.replaceAll("/", "\\u002F")}/]`;
  return {
    files,
    rules: {
      "no-restricted-imports": ["error", { patterns: [{ regex, message }] }],
      "no-restricted-syntax": ["error", { selector, message }],
    },
  };
}

export default defineConfig(
  globalIgnores(["**/dist", "packages/*/bundle", "**/.turbo", "**/temp"]),
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["**/src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  mayImport(["packages/core/src/**"], []),
  {
    files: ["packages/core/src/**"],
    plugins: { kindred: { rules: { layers } } },
    rules: { "kindred/layers": "error" },
  },
  mayImport(["packages/provider-*/src/**", "examples/provider-*/src/**"], ["provider-kit"]),
  mayImport(["packages/provider-kit/src/**", "{packages,examples}/addon-*/src/**"], ["core"]),
  mayImport(["apps/*/src/**"], ["core", "addon-[a-z-]+"]),
);
