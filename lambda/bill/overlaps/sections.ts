import { monthOf } from '../../model/calendar.ts';
import { getOrAdd, groupBy } from '../../model/collections.ts';
import { periodOfMonth } from '../../model/periods.ts';
import { type Delivery, hasProjects, projectsOf, type Scope } from '../deliveries/delivery.ts';
import { isCost, type Row } from '../deliveries/parts.ts';

/** A delivery's rows in one section of the bill: daily charges, a month's tax, or its late usage. */
export interface Section {
  delivery: Delivery;
  rows: Row[];
  scopes: Scope[];
  naming: Delivery['naming'];
}

const DAILY = '';

/**
 * Each section, as each delivery has it. Tax and usage billed a month late belong to an invoice, not to a
 * day, and many exports leave them out. So a newer export without tax does not supersede an older one's tax.
 */
export function sectionsOf(deliveries: Delivery[]): Section[][] {
  const sections = new Map<string, Section[]>();
  for (const delivery of deliveries) {
    for (const [name, rows] of groupBy(delivery.rows, sectionName)) {
      const naming = hasProjects(rows) || !hasProjects(delivery.rows) ? delivery.naming : 'none';
      const scope = name === DAILY ? { rows, scopes: delivery.scopes } : wholeMonth(rows, name);
      getOrAdd(sections, name, (): Section[] => []).push({ delivery, naming, ...scope });
    }
  }
  return [...sections.values()];
}

function sectionName({ line }: Row): string {
  const month = monthOf(line.lastDay ?? line.day);
  if (isCost(line) && line.kind === 'tax') return `${line.invoiceMonth ?? month} tax`;
  return line.invoiceMonth !== undefined && line.invoiceMonth > month ? `${line.invoiceMonth} late` : DAILY;
}

function wholeMonth(rows: Row[], name: string): Pick<Section, 'rows' | 'scopes'> {
  const period = periodOfMonth(monthOf(name), 'UTC');
  return {
    rows: rows.map((row) => ({ ...row, period })),
    scopes: [{ period, projects: projectsOf(rows) }],
  };
}
