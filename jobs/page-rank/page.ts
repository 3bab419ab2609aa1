import * as z from "zod";

/** While the loop runs, the average rank is 1. */
export const Page = z.object({ rank: z.number(), links: z.array(z.string()) });
