#!/usr/bin/env node
import { runBundle } from './bundle.ts';

const command = /^[a-z-]+$/.exec(process.argv[2] ?? '')?.[0] ?? '';
process.on('exit', runBundle(new URL('./main.bundle.js', import.meta.url), command).keepCode);
