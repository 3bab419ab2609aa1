/** A job's declaration, or one of its schemas, cannot be used. The message says where, and what to write. */
export class DeclarationError extends Error {
  override name = "DeclarationError";
}
