// Writes config.schema.json, which the package ships for editors. It is part of the build, and is not committed.
import { writeFileSync } from 'node:fs';
import { importTypeScript } from './import-typescript.js';

const { configJsonSchema } = await importTypeScript('scripts/json-schema.ts');
writeFileSync(new URL('../config.schema.json', import.meta.url), `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
