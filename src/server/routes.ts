// The routes that the API server calls. A route carries the namespace's mode, so no cache has a say in that.
import type { Handler, HandlerContext } from './handler.ts';
import { admission } from './handlers/admission.ts';
import { customResources } from './handlers/custom-resources.ts';
import { feedback } from './handlers/feedback.ts';

export interface Route {
  readonly handler: (context: HandlerContext) => Handler;
  /** Nothing depends on its answer, so under load it is refused first. */
  readonly isSheddable?: boolean;
}

export const ROUTES: Readonly<Record<string, Route>> = {
  '/mutate': { handler: admission('mutate') },
  '/validate': { handler: admission('validate') },
  '/mutate/audit': { handler: admission('audit') },
  '/feedback': { handler: feedback('enforce'), isSheddable: true },
  '/feedback/audit': { handler: feedback('audit'), isSheddable: true },
  '/validate/custom-resources': { handler: customResources },
};
