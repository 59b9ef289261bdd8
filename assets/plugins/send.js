// @ts-check
import { spawn } from "node:child_process";

/** The hook and its arguments. @type {string[]} */
const HOOK = [];
const MOST_WAITING = 256;

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;

/**
 * Runs the hook once earlier calls are over, so that events keep their order. The agent never waits for it.
 * @param {string} event
 * @param {object} payload
 * @returns {void}
 */
function send(event, payload) {
  if (waiting >= MOST_WAITING) return;
  const text = JSON.stringify(payload);
  const run = () =>
    new Promise((done) => {
      const child = spawn(HOOK[0], [...HOOK.slice(1), "--event", event], {
        stdio: ["pipe", "ignore", "ignore"],
        timeout: 5000,
        windowsHide: true,
      });
      child.on("error", done).on("exit", done);
      child.stdin.on("error", () => {}).end(text);
    });
  waiting += 1;
  queue = queue.then(run).catch(() => {}).then(() => (waiting -= 1));
}

/**
 * Gives the last events a second to arrive before the agent exits.
 * @returns {Promise<void>}
 */
function flush() {
  return new Promise((done) => {
    const timer = setTimeout(done, 1000);
    queue.then(() => done(clearTimeout(timer)));
  });
}

/**
 * A callback that returns nothing and throws nothing: either could change what the agent does.
 * @param {(...values: any[]) => unknown} observe
 * @returns {(...values: any[]) => Promise<void>}
 */
function harmless(observe) {
  return async (...values) => {
    try {
      await observe(...values);
    } catch {}
  };
}
