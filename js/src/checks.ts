// Checks of what callers pass. A wrong type is a TypeError, and a wrong value a RangeError.

export function shortText(value: unknown): string {
  if (typeof value === "object" && value !== null) {
    return Array.isArray(value) ? "an array" : value instanceof Promise ? "a promise" : "an object";
  }
  const text = String(value);
  const short = text.length > 40 ? `${text.slice(0, 40)}...` : text;
  return typeof value === "string" ? JSON.stringify(short) : short;
}

/** Refuses unknown names, so that a misspelt option is not silently ignored. */
export function requireOptions(options: unknown, known: readonly string[]): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new TypeError(`options must be an object, not ${shortText(options)}`);
  }
  for (const name of Object.keys(options)) {
    if (!known.includes(name)) {
      throw new TypeError(`unknown option ${shortText(name)}: there are ${known.join(", ")}`);
    }
  }
}

export function requireNumber(name: string, value: unknown): number {
  if (typeof value !== "number" || !Number.isFinite(value)) {
    throw new TypeError(`${name} must be a finite number, not ${shortText(value)}`);
  }
  return value;
}

export function requireInteger(
  name: string,
  value: unknown,
  low: number,
  high = Number.MAX_SAFE_INTEGER,
): number {
  const number = requireNumber(name, value);
  if (!Number.isInteger(number) || number < low || number > high) {
    throw new RangeError(`${name} must be a whole number from ${low} to ${high}, not ${number}`);
  }
  return number;
}

export function requireChoice<T>(name: string, value: T, choices: readonly T[]): T {
  if (!choices.includes(value)) {
    const listed = choices.map(shortText).join(" or ");
    throw new RangeError(`${name} must be ${listed}, not ${shortText(value)}`);
  }
  return value;
}

export function requireSignal(signal: unknown): void {
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    throw new TypeError(`signal must be an AbortSignal, not ${shortText(signal)}`);
  }
}
