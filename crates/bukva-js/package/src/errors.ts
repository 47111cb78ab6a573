/** What went wrong. Test this in place of `instanceof` if both `import` and `require` are in use. */
export type ErrorCode =
  | "BINARY_DATA"
  | "INEXPRESSIBLE"
  | "LOAD_FAILED"
  | "NOT_LOADED"
  | "PROHIBITED_ENCODING"
  | "TOO_LARGE"
  | "UNKNOWN_ENCODING";

/** The base of bukva's errors. A wrong argument is a `TypeError`, and malformed text is no error. */
export class BukvaError extends Error {
  override name = "BukvaError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** The bytes are in an encoding that can hide markup, such as UTF-7, and it was not asked for. */
export class ProhibitedEncodingError extends BukvaError {
  override name = "ProhibitedEncodingError";
  /** That encoding. Pass it as the option `encoding` to decode the bytes all the same. */
  readonly encoding: string;

  constructor(message: string, encoding: string) {
    super("PROHIBITED_ENCODING", message);
    this.encoding = encoding;
  }
}

/** An option names no encoding. */
export class UnknownEncodingError extends BukvaError {
  override name = "UnknownEncodingError";

  constructor(message: string) {
    super("UNKNOWN_ENCODING", message);
  }
}
