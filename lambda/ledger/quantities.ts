import { type Meter, noQuantities, type Quantities } from '../../pricing/meters.ts';
import { type CodedTable, cellAt, codedTable } from './coded-table.ts';

export function codedQuantities(lines: { quantities: Quantities }[]): CodedTable<Quantities> {
  return codedTable(
    lines.map(({ quantities }) => quantities),
    { blank: 0 },
  );
}

/** A meter that has no column, or that was added after the table was stored, reads as zero. */
export function quantitiesReader({ columns }: CodedTable<Quantities>): (row: number) => Quantities {
  const meters = Object.keys(columns) as Meter[];
  return (row) => {
    const quantities = noQuantities();
    for (const meter of meters) {
      const quantity = cellAt(columns[meter], row);
      if (quantity) quantities[meter] = quantity;
    }
    return quantities;
  };
}
