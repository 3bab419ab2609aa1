export { decodeTexts } from "./decode-texts.js";
