import js from "@eslint/js";
import { importX } from "eslint-plugin-import-x";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    // The language of Safari 15.
    languageOptions: { ecmaVersion: 2021, globals: globals.browser },
    plugins: { "import-x": importX },
    rules: { "import-x/no-cycle": "error" },
  },
];
