import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

// The paths start at the top of the repository, where `npm run lint` runs ESLint so that it sees the tests.
export default defineConfig(
  js.configs.recommended,
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["bindings/web/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
);
