// @ts-check
// codogotchi's mod for Claude Code. `codogotchi limits uninstall` removes it.

/** Where the pet looks for the figures. @type {string} */
const FILE = "";

/**
 * Passes on the figures of the limits and the size of the context. It reads nothing else, and changes nothing.
 * @param {(name: string, handler: ($: any, event: any, next: (event: any) => unknown) => Promise<unknown>) => void} on
 * @returns {void}
 */
export function register(on) {
  on("session.measure", async ($, event, next) => {
    try {
      // A cache that expires in a resting session is no reason to call its old figures new.
      if (event.changed?.length !== 1 || event.changed[0] !== "promptCache") {
        /** @type {(limit: {kind: string, percentUsed: number, resetsAt: string}) => object} */
        const figures = ({ kind, percentUsed, resetsAt }) => ({ kind, percentUsed, resetsAt });
        const report = {
          at: new Date().toISOString(),
          session: await $.session.id(),
          contextWindow: event.context?.window,
          rateLimits: (event.rateLimits ?? []).map(figures),
        };
        await $.fs.write(FILE, JSON.stringify(report));
      }
    } catch {}
    return next(event);
  });
}
