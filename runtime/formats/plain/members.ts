export { ownField as getMember, setField as setMember } from "../../codec/fields.js";
