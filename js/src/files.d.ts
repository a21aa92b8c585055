// build.sh writes this module.

/** The URLs of the weights and the proofs, each compressed with gzip, by their names. */
export const files: Readonly<Record<string, string>>;
