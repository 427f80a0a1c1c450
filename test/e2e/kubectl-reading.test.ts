// kubectl is the judge of how a file is read, and of what `preview -o yaml` has written.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { parseYaml } from '../../src/yaml/read.ts';
import { editYaml } from '../../src/yaml/edit.ts';
import { toYaml } from '../../src/yaml/write.ts';
import { describeWithCluster } from '../support/control-plane.ts';
import { CASES, CORPUS, manifestFiles } from '../support/corpus.ts';
import { binary, patchbay, run, scratchFolder } from '../support/processes.ts';
import { samples } from '../support/property.ts';
import { configDocument } from '../support/requests.ts';
import { FILES, HEAD, READABLE, UNREADABLE_FILES } from '../support/yaml-forms.ts';

const folder = scratchFolder();
afterAll(folder.remove);

/** An empty merge patch, applied locally, prints each object as kubectl has read it. */
function kubectl(files) {
  const command = ['patch', '--local', '--type=merge', '--patch={}', '-o', 'json'];
  return run(binary('kubectl'), [
    '--kubeconfig',
    folder.write('kubeconfig', ''),
    ...command,
    ...files.flatMap((file) => ['-f', file]),
  ]);
}

/** Long integers become strings on both sides, so that no double rounds a difference away. */
const comparable = (value) =>
  JSON.parse(
    JSON.stringify(value, (_, part) =>
      typeof part === 'bigint' || (Number.isInteger(part) && Math.abs(part) >= 1e15 && Math.abs(part) < 1e21)
        ? `#${part}`
        : part,
    ),
  );

async function readByKubectl(text) {
  const { status, stdout, stderr } = await kubectl([folder.write('input.yaml', text)]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout
    .split(/^(?=\{)/m)
    .map((json) => JSON.parse(json.replace(/(?<=^ +(?:".*": )?)-?\d{16,}(?=,?$)/gm, '"#$&"')));
}

const readByUs = (text) => parseYaml(text, 'input.yaml').map(({ exact }) => comparable(exact));

const PIECES = '0 1 7 8 9 00 _ . - + e E x o b X f : 0x 0b 0o 9007199254740993 9223372036854775808 400'.split(' ');
const WORDS =
  'y Y yes Yes YES yEs n No off Off oN true TRue ~ null Null nULL = << 2024-01-02 2001-12-14t21:59:43.10-05:00 12:30 0b-1 .5_5 ._5 -0 -0.0 18446744073709551615 0xFFFFFFFFFFFFFFFFF'.split(
    ' ',
  );
const numberLike = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 5 }).map((parts) => parts.join(''));
const SCALARS = [...WORDS, ...samples(numberLike, 3000).filter((text) => text !== '-' && !text.endsWith(':'))];

describeWithCluster(
  'reading as kubectl does',
  () => {
    test('scalars', async () => {
      const text = `${HEAD}v:\n${SCALARS.map((scalar) => `- ["${scalar}"]\n- ${scalar}\n`).join('')}`;
      expect(readByUs(text)).toEqual(await readByKubectl(text));
    });

    const documents = Object.entries(READABLE).map(([name, text]) => [name, HEAD + text]);
    test.each([...documents, ...Object.entries(FILES)])('%s', async (_, text) => {
      expect(readByUs(text)).toEqual(await readByKubectl(text));
    });

    test.each(Object.keys(UNREADABLE_FILES))('kubectl refuses %j too', async (text) => {
      expect((await kubectl([folder.write('input.yaml', text)])).status).toBe(1);
    });

    test('kubectl reads every string that we write as that string', async () => {
      const signs = fc.constantFrom(
        ...'a1 \n\t:#-?,[]{}&*!|>\'"%@`\\/=~$(.',
        '---',
        '\r',
        '\u0085',
        '\u2028',
        '\ufeff',
        '\u007f',
        'é',
        '😀',
      );
      const strings = [...SCALARS, '.inf', '', ...samples(fc.string({ unit: signs, maxLength: 6 }), 4000)];
      const v = strings.map((text) => ({ [text]: text, list: [text] }));
      const object = { ...parseYaml(HEAD, '')[0].value, v };
      expect(await readByKubectl(toYaml(object))).toEqual([object]);

      const [document] = parseYaml(`${HEAD}v: [first] # stays\n`, '');
      const edited = editYaml(document, { ...object, v: ['first', ...v] });
      expect(edited).toContain('# stays');
      expect(await readByKubectl(edited)).toEqual([{ ...object, v: ['first', ...v] }]);
    });

    const matchesNothing = [{ mutator: 'labels', match: { namespaces: ['nowhere'] }, options: { labels: { a: 'b' } } }];
    const sources = {
      'the cases': () => manifestFiles(CASES),
      'odd files': () =>
        [...documents.map(([, text]) => text), ...Object.values(FILES)].map((text, index) =>
          folder.write(`odd-${index}.yaml`, text),
        ),
      // Two of its files have a DaemonSet of extensions/v1beta1, which is an error.
      ...(CORPUS && {
        'the corpus': () =>
          manifestFiles(CORPUS).filter((file) => !readFileSync(file, 'utf8').includes('apiVersion: extensions/')),
      }),
    };
    test.each(Object.keys(sources))(
      'with a config that matches nothing, -o yaml gives kubectl %s unchanged',
      async (name) => {
        const files = sources[name]();
        const config = folder.write('config.json', configDocument(matchesNothing));
        const output = await patchbay(['preview', '-c', config, '-o', 'yaml', ...files]);
        expect(output.status).toBe(0);
        const [original, passed] = [await kubectl(files), await kubectl([folder.write('output.yaml', output.stdout)])];
        expect(original).toMatchObject({ status: 0, stderr: '' });
        expect(passed).toEqual(original);
        if (name === 'odd files') return;
        for (const file of files)
          expect(output.stdout).toContain(readFileSync(file, 'utf8').replaceAll('\r', '').trim());
      },
    );
  },
  ['kubectl'],
);
