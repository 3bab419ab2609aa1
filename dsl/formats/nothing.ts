import * as z from "zod";
import { type Declare, type Default, defineFormat } from "../ports.js";

export const toNothing: Declare<"output", z.ZodNull, Default<z.ZodNull>, object> = defineFormat("output", {
  name: "nothing",
  options: () => ({}),
  key: () => z.null(),
  value: () => z.null(),
  isReadable: true,
});
