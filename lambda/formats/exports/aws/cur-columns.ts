/** CUR 2.0 has these names, and so has a legacy report in Parquet. */
export const COLUMNS = {
  payer: 'bill_payer_account_id',
  periodStart: 'bill_billing_period_start_date',
  account: 'line_item_usage_account_id',
  accountName: 'line_item_usage_account_name',
  type: 'line_item_line_item_type',
  start: 'line_item_usage_start_date',
  end: 'line_item_usage_end_date',
  productCode: 'line_item_product_code',
  productName: 'product_product_name',
  seller: 'line_item_legal_entity',
  usageType: 'line_item_usage_type',
  description: 'line_item_line_item_description',
  operation: 'line_item_operation',
  resource: 'line_item_resource_id',
  principal: 'line_item_iam_principal',
  units: 'line_item_usage_amount',
  unit: 'pricing_unit',
  currency: 'line_item_currency_code',
  unblended: 'line_item_unblended_cost',
  net: 'line_item_net_unblended_cost',
};

export type Columns = typeof COLUMNS;

/** A legacy report in CSV writes `line_item_usage_type` as `lineItem/UsageType`. */
export const LEGACY_COLUMNS = Object.fromEntries(
  Object.entries(COLUMNS).map(([key, name]) => [
    key,
    name.replace(/^(line_item|[a-z]+)_/, '$1/').replaceAll('_', ''),
  ]),
) as Columns;

/** A legacy report has a column for each cost tag. */
export const LEGACY_TAG = /^(resourcetags\/user:|resource_tags_user_)/;
