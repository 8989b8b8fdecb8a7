// tsc knows the browser's names, so it is left to find undefined ones.
module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { sourceType: "script" }, rules: { "no-undef": "off" } },
  { files: ["**/*.mjs"], languageOptions: { sourceType: "module" } },
];
