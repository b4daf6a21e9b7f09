import { anthropicAdmin, anthropicAnalytics } from './anthropic/api.ts';
import { anthropicConsole } from './anthropic/console.ts';
import { awsCur } from './aws/cur.ts';
import { azureCost } from './azure/costs.ts';
import { cursorCsv } from './cursor.ts';
import { deepSeekAmounts, deepSeekCosts } from './deepseek.ts';
import { focus } from './focus/index.ts';
import { googleBigQuery } from './google/bigquery.ts';
import { googleConsole } from './google/console.ts';
import { invoiceLines } from './invoice-lines.ts';
import { nameList } from './names.ts';
import { openAiApi } from './openai/api.ts';
import { openAiDashboard } from './openai/dashboard.ts';
import { openRouterApi, openRouterCsv } from './openrouter.ts';
import type { ExportFormat } from './types.ts';

export const EXPORT_FORMATS: ExportFormat[] = [
  openAiApi,
  openAiDashboard,
  anthropicAdmin,
  anthropicAnalytics,
  anthropicConsole,
  googleBigQuery,
  googleConsole,
  awsCur,
  azureCost,
  focus,
  openRouterCsv,
  openRouterApi,
  cursorCsv,
  deepSeekAmounts,
  deepSeekCosts,
  invoiceLines,
  nameList,
];
