export { runTask as default } from './folder/tasks.ts';
