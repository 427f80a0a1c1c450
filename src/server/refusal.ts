/** By HTTP status, the `reason` of a Kubernetes `Status`. kubectl prints it, and client libraries decide by it. */
export const STATUS_REASONS = {
  400: 'BadRequest',
  403: 'Forbidden',
  404: 'NotFound',
  405: 'MethodNotAllowed',
  408: 'Timeout',
  413: 'RequestEntityTooLarge',
  429: 'TooManyRequests',
  500: 'InternalError',
  503: 'ServiceUnavailable',
} as const;

/** An HTTP request that gets no verdict. Its message is logged, so it must not quote the body. */
export class Refusal extends Error {
  constructor(
    readonly code: keyof typeof STATUS_REASONS,
    message: string,
  ) {
    super(message);
  }

  /** The API server shows the message of a `Status` to its client, and nothing of any other body. */
  toStatus(): object {
    const { code, message } = this;
    return { apiVersion: 'v1', kind: 'Status', status: 'Failure', reason: STATUS_REASONS[code], message, code };
  }
}
