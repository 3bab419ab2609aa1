/** Finds the files whose `name=value` folders fail a flow's `where`. */
import type { Column } from "../../../../dsl/columns.js";
import { BadRecordError } from "../../../base/index.js";
import type { PlanContext } from "../../format.js";
import { cellTestOf } from "./cell-test.js";
import { folderFieldsOf, folderSpellingOf, partitionValue } from "./partitions.js";

/** The fields in which a file's folders fail. They count only where the file has no value of its own. */
export function failingFieldsOf(ctx: PlanContext, options: object): (path: string) => Column[] {
  const spelling = folderSpellingOf(options);
  const tests = (ctx.where ?? []).map((test) => ({
    column: ctx.value.columns.find(({ name }) => name === test.field),
    mayPass: cellTestOf(test),
  }));
  const fails = (column: Column, text: string | null): boolean => {
    try {
      return tests.some((test) => test.column === column && !test.mayPass(partitionValue(text, column, spelling)));
    } catch (error) {
      if (!(error instanceof BadRecordError)) throw error;
      return false;
    }
  };
  return (path) => [...folderFieldsOf(ctx, path)].flatMap(([column, text]) => (fails(column, text) ? column : []));
}
