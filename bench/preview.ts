// The time and memory that `patchbay preview` takes, from starting the process to its end, with every pod mutator on.
import { join } from 'node:path';
import { toYaml } from '../src/yaml/write.ts';
import { caseObjects, CASES, CORPUS } from '../test/support/corpus.ts';
import { CLI, patchbay, ROOT, run, scratchFolder } from '../test/support/processes.ts';
import { median } from './measure.ts';

interface Row {
  name: string;
  value: number;
  unit: string;
  limit?: number;
}

const RUNS = 5;
const CONFIG = join(ROOT, 'test/fixtures/every-mutator.yaml');
const SMALL_HEAP = '--max-old-space-size=256';
/** Makes a process end its standard error with its peak resident memory in KiB. */
const REPORT_PEAK =
  "--import=data:text/javascript,process.on('exit',()=>process.stderr.write(` ${process.resourceUsage().maxRSS}`))";

async function medianSeconds(path: string, format: string, runs = RUNS): Promise<number> {
  const times: number[] = [];
  while (times.length < runs) {
    const startedAt = performance.now();
    const partial = format === 'yaml' ? ['--partial'] : [];
    const { stdout, stderr } = await patchbay(['preview', '-c', CONFIG, '-o', format, ...partial, path]);
    times.push((performance.now() - startedAt) / 1000);
    // The exit status cannot tell: a corpus has objects that are denied, and some that are broken.
    if (!stdout.includes('log-agent')) throw new Error(`preview changed nothing in ${path}:\n${stderr}`);
  }
  return median(times);
}

function listOf(megabytes: number): string {
  const [workload] = caseObjects(36);
  const item = (index: number): object => ({ ...workload, metadata: { name: `app-${index}` } });
  const length = Math.round((megabytes * 1e6) / toYaml({ items: [item(1000)] }).length);
  return toYaml({ apiVersion: 'v1', kind: 'List', items: Array.from({ length }, (_, index) => item(index)) });
}

/** Throws unless the run ends with this exit status, so also if V8 aborts. */
async function inSmallHeap(name: string, path: string, format: string, expectedStatus: 0 | 2): Promise<Row[]> {
  const startedAt = performance.now();
  const args = [SMALL_HEAP, REPORT_PEAK, CLI, 'preview', '-c', CONFIG, '-o', format, path];
  const { status, stderr } = await run(process.execPath, args);
  if (status !== expectedStatus) throw new Error(`${name} ended with status ${status}:\n${stderr.slice(-2000)}`);
  const title = `256 MB heap: ${name}, -o ${format}`;
  return [
    { name: title, value: (performance.now() - startedAt) / 1000, unit: 's' },
    { name: '  its peak memory', value: (Number(stderr.split(' ').at(-1)) * 1024) / 1e6, unit: 'MB' },
  ];
}

async function smallHeap(): Promise<Row[]> {
  const folder = scratchFolder();
  try {
    const rows: Row[] = [];
    const list = folder.write('list.yaml', listOf(2));
    for (const format of ['yaml', 'json', 'diff', 'markdown'])
      rows.push(...(await inSmallHeap('a List of 2 MB', list, format, 0)));
    const tiny = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n---\n';
    const documents = folder.write('tiny.yaml', tiny.repeat(15e6 / tiny.length));
    return [...rows, ...(await inSmallHeap('refusing 15 MB of tiny documents', documents, 'yaml', 2))];
  } finally {
    folder.remove();
  }
}

/** Linear work takes at most four times as long for a List of four times the size. */
async function largeList(): Promise<Row[]> {
  const folder = scratchFolder();
  try {
    const small = await medianSeconds(folder.write('small.yaml', listOf(0.5)), 'yaml', 3);
    const large = await medianSeconds(folder.write('large.yaml', listOf(2)), 'yaml', 3);
    return [
      { name: 'a List of 2 MB, -o yaml (median of 3)', value: large, unit: 's' },
      { name: 'that, over a List of 0.5 MB', value: large / small, unit: '×', limit: 4.4 },
    ];
  } finally {
    folder.remove();
  }
}

export default async function preview(): Promise<Row[]> {
  const file = join(CASES, '36-statefulset-claims.yaml');
  const rows: Row[] = [
    { name: `one file (median of ${RUNS})`, value: await medianSeconds(file, 'diff'), unit: 's', limit: 0.4 },
  ];
  for (const format of CORPUS ? ['diff', 'yaml', 'json'] : []) {
    const value = await medianSeconds(CORPUS, format);
    rows.push({ name: `the corpus, -o ${format} (median of ${RUNS})`, value, unit: 's', limit: 3 });
  }
  return [...rows, ...(await largeList()), ...(await smallHeap())];
}
