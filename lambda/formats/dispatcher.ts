import { type Fields, isFields } from '../../pricing/usage/fields.ts';
import { BadRecord } from './errors.ts';
import type { ExportReaders } from './export-reader.ts';
import { LogReader } from './logs/reader.ts';
import { isLogRecord } from './logs/search.ts';
import { apiErrorIn } from './refusals.ts';
import { Tally } from './tally.ts';
import type { CallSink, ReadSettings } from './types.ts';

/** Where the records of one file go, however the file frames them: to an export format, or to the log reader. */
export class Dispatcher {
  readonly tally: Tally;
  readonly log: LogReader;
  readonly settings: ReadSettings;
  readonly sink: CallSink;
  exports: ExportReaders | undefined;
  readonly path: string;

  constructor(path: string, settings: ReadSettings, sink: CallSink, isTiny = false) {
    this.path = path;
    this.tally = new Tally(path);
    this.settings = settings;
    this.sink = sink;
    this.log = new LogReader(path, settings, sink, this.tally, isTiny);
  }

  async loadExports(): Promise<ExportReaders> {
    const { ExportReaders } = await import('./export-reader.ts');
    this.exports = new ExportReaders(this.path, this.settings, this.tally);
    return this.exports;
  }

  /** A JSON value. The elements of an array are records of their own. */
  read(value: unknown, line: number): void {
    if (Array.isArray(value)) for (const element of value) this.#readOne(element, line);
    else this.#readOne(value, line);
  }

  #readOne(record: unknown, line: number): void {
    try {
      const { exports } = this;
      const isExport = exports && isFields(record) && this.#readExport(exports, record, line);
      if (!isExport) this.log.read(record, line);
    } catch (error) {
      this.tally.blame(line, error);
    }
  }

  #readExport(exports: ExportReaders, record: Fields, line: number): boolean {
    const format = isLogRecord(record) ? undefined : exports.formatOf(record);
    if (format) exports.open(format).read(record, line);
    // A script that saves page after page saves the API's complaint in place of one.
    const apiError = !format && exports.isOpen && apiErrorIn(record);
    if (apiError) throw new BadRecord(`this record ${apiError}`);
    return format !== undefined;
  }
}
