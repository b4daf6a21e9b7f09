/** The four disjoint counts that every provider's tokens reduce to. */
export const TOKEN_CLASSES = ['input', 'cache_read', 'cache_write', 'output'] as const;
export type TokenClass = (typeof TOKEN_CLASSES)[number];

/**
 * Everything a provider can charge a call for. Each token sits in exactly one meter: `input` is
 * fresh text, and `output` leaves out `reasoning`.
 */
export function noQuantities() {
  return {
    input: 0,
    input_audio: 0,
    input_image: 0,
    input_video: 0,
    cache_read: 0,
    cache_read_audio: 0,
    cache_read_image: 0,
    /** At the provider's default lifetime: 5 minutes at Anthropic, 30 at OpenAI. */
    cache_write: 0,
    cache_write_1h: 0,
    cache_write_12h: 0,
    output: 0,
    reasoning: 0,
    output_audio: 0,
    output_image: 0,
    web_search: 0,
    file_search: 0,
    attachment_search: 0,
    code_execution: 0,
    audio_seconds: 0,
    images: 0,
    characters: 0,
  };
}

/** Whole numbers. Always start from `noQuantities()`: hot loops rely on one shape and key order. */
export type Quantities = ReturnType<typeof noQuantities>;
export type Meter = keyof Quantities;
export const METERS = Object.keys(noQuantities()) as Meter[];

/** Meters that count something other than tokens have no class. */
export const TOKEN_CLASS: Partial<Record<Meter, TokenClass>> = {
  input: 'input',
  input_audio: 'input',
  input_image: 'input',
  input_video: 'input',
  cache_read: 'cache_read',
  cache_read_audio: 'cache_read',
  cache_read_image: 'cache_read',
  cache_write: 'cache_write',
  cache_write_1h: 'cache_write',
  cache_write_12h: 'cache_write',
  output: 'output',
  reasoning: 'output',
  output_audio: 'output',
  output_image: 'output',
};

/** The meters whose sum is the prompt's size, which decides the context tier. */
export const PROMPT_METERS = METERS.filter((meter) => TOKEN_CLASS[meter] && TOKEN_CLASS[meter] !== 'output');

export function tokenCounts(quantities: Quantities): Record<TokenClass, number> {
  const counts = { input: 0, cache_read: 0, cache_write: 0, output: 0 };
  for (const meter of usedMeters(quantities)) {
    const tokenClass = TOKEN_CLASS[meter];
    if (tokenClass) counts[tokenClass] += quantities[meter];
  }
  return counts;
}

/** The meters that are not zero, in their order. `for in` reads them several times as fast as a list of names. */
export function usedMeters(quantities: Quantities): Meter[] {
  const used: Meter[] = [];
  for (const meter in quantities) if (quantities[meter as Meter] !== 0) used.push(meter as Meter);
  return used;
}

/** Spelt out, because it runs for every call and a loop over names is slow. */
export function promptTokens(quantities: Quantities): number {
  const fresh = quantities.input + quantities.input_audio + quantities.input_image + quantities.input_video;
  const read = quantities.cache_read + quantities.cache_read_audio + quantities.cache_read_image;
  return fresh + read + quantities.cache_write + quantities.cache_write_1h + quantities.cache_write_12h;
}

export function addQuantities(total: Quantities, more: Quantities): Quantities {
  for (const meter of METERS) total[meter] += more[meter];
  return total;
}
