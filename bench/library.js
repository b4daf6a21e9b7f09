// Prices some responses as a program that installed tieout would, and prints their total in 10⁻¹⁸ dollars.
import { priceResponse } from '../dist/pricing.js';

let total = 0n;
for (let n = 0; n < Number(process.argv[2]); n++) {
  const usage = { prompt_tokens: 4 * (n % 1000), completion_tokens: 100 };
  const response = { id: `chatcmpl-${n}`, object: 'chat.completion', model: 'gpt-4o-2024-08-06', usage };
  total += priceResponse(response, { at: Date.UTC(2026, 8, 1) }).cost;
}
console.log(String(total));
