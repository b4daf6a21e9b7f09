import type { Receipt } from '../../ledger/receipt.ts';
import type { Deployment } from '../clients.ts';
import { rejectionAlerts } from './messages.ts';
import { sendAlerts } from './send.ts';

export function alertOfRejects(deployment: Deployment, receipt: Receipt): Promise<void> {
  return sendAlerts(deployment, rejectionAlerts(receipt), receipt.path);
}
