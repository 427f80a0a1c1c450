// The least that a Node webhook can do: parse the review and allow it. On /patch, with a constant one-operation patch.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';

const { SSL_KEY_PATH, SSL_CERT_PATH, PORT } = process.env;
const operation = { op: 'add', path: '/metadata/labels/baseline', value: 'yes' };
const patch = { patchType: 'JSONPatch', patch: Buffer.from(JSON.stringify([operation])).toString('base64') };

const settings = { key: readFileSync(SSL_KEY_PATH), cert: readFileSync(SSL_CERT_PATH), keepAliveTimeout: 120_000 };
createServer(settings, (request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    if (request.method === 'GET') return response.end();
    const { apiVersion, kind, request: review } = JSON.parse(Buffer.concat(chunks).toString());
    const answer = { uid: review.uid, allowed: true, ...(request.url.startsWith('/patch') && patch) };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ apiVersion, kind, response: answer }));
  });
}).listen(Number(PORT), '127.0.0.1');
