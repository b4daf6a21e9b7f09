// A topic tells apart problems of one cause. These are the ones that several files know. Findings' ids are
// made from their text, so it must not change.

/** `timing`: logged in one month, and billed in another. */
export const MONTH_EDGE = 'month edge';
/** `non_token_charge`: the cost of capacity that calls share. */
export const CAPACITY = 'provisioned capacity';
/** `service_tier`: tokens that ran on such capacity, and so have no charge. */
export const UNCHARGED = 'uncharged';
/** `pending`: on a day that the provider is still filling in. */
export const UNSETTLED = 'unsettled';
/** `pending`: of a model, team or key that no export shows all month. */
export const NO_TRACE = 'no trace';
/** `discount`: a row of the bill that says it is one. */
export const STATED_DISCOUNT = 'stated';
/** `unexplained`: the counts differ. */
export const QUANTITIES = 'quantities';
/** `unexplained`: the invoice's total differs from the exports'. */
export const INVOICE = 'invoice';
