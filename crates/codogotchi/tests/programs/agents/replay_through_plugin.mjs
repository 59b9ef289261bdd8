// Stands in for OpenCode or pi: loads an installed plugin, and calls it with the recording on standard input.
// Usage: node replay_through_plugin.mjs opencode|pi PLUGIN
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [agent, path] = process.argv.slice(2);
const plugin = await import(pathToFileURL(path).href);

// Each gives the plugin's callbacks, and turns a recorded payload back into a callback's arguments.
const hosts = {
  async opencode() {
    const callbacks = await plugin.Codogotchi({ directory: "/home/user/project" });
    const toArguments = (name, payload) => (name === "event" ? [{ event: payload }] : [payload.input, payload.output]);
    return { callbacks, toArguments };
  },
  async pi() {
    const callbacks = {};
    plugin.default({ on: (name, callback) => (callbacks[name] = callback) });
    const toArguments = (_name, { event, session_id, cwd }) => [
      event,
      { cwd, sessionManager: { getSessionId: () => session_id } },
    ];
    return { callbacks, toArguments };
  },
};
const { callbacks, toArguments } = await hosts[agent]();

// A callback that throws, returns something or edits its arguments could change what the agent does.
for (const callback of Object.values(callbacks)) assert.equal(await callback(), undefined);
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const { event, payload } = JSON.parse(line);
  if (!Object.hasOwn(callbacks, event)) continue;
  assert.equal(await callbacks[event](...toArguments(event, payload)), undefined);
  assert.deepEqual(payload, JSON.parse(line).payload);
}
// Node stays until the last hook that the plugin has queued is over.
