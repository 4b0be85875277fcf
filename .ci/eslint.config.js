import js from "@eslint/js";
import globals from "globals";

// The language of Safari 15.
export default [js.configs.recommended, { languageOptions: { ecmaVersion: 2021, globals: globals.browser } }];
