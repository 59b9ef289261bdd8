// Stands in for an agent: loads an installed plugin, and calls it with the recording on standard input.
// Usage: node replay_through_plugin.mjs AGENT PLUGIN
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [agent, path] = process.argv.slice(2);
const plugin = await import(pathToFileURL(path).href);

// Each gives the plugin's callbacks, and turns a recorded payload back into a callback's arguments.
/** @typedef {{ callbacks: Record<string, Function>, toArguments: (name: string, payload: any) => unknown[] }} Host */
/** @type {Record<string, () => Promise<Host>>} */
const hosts = {
  async opencode() {
    const callbacks = await plugin.Codogotchi({ directory: "/home/user/project" });
    const toArguments = (name, payload) => (name === "event" ? [{ event: payload }] : [payload.input, payload.output]);
    return { callbacks, toArguments };
  },
  kilo: () => hosts.opencode(),
  async pi() {
    const callbacks = {};
    plugin.default({ on: (name, callback) => (callbacks[name] = callback) });
    const toArguments = (_name, { event, session_id, session_file, cwd }) => [
      event,
      { cwd, sessionManager: { getSessionId: () => session_id, getSessionFile: () => session_file } },
    ];
    return { callbacks, toArguments };
  },
  // It starts the plugin again for each subagent.
  async omp() {
    const [parent, child] = [await hosts.pi(), await hosts.pi()];
    let parentId;
    const route = (name) => (event, context) => {
      const id = context?.sessionManager.getSessionId();
      parentId ??= id;
      return (id === parentId ? parent : child).callbacks[name](event, context);
    };
    const callbacks = Object.fromEntries(Object.keys(parent.callbacks).map((name) => [name, route(name)]));
    return { callbacks, toArguments: parent.toArguments };
  },
  async openclaw() {
    const callbacks = {};
    const onAgentEvent = (callback) => {
      for (const stream of ["lifecycle", "tool", "assistant"]) callbacks[`stream:${stream}`] = callback;
    };
    const runtime = { events: { onAgentEvent }, agent: { resolveAgentWorkspaceDir: () => "/home/user/project" } };
    const on = (name, callback) => (callbacks[name] = callback);
    assert.equal(plugin.default.register({ on, runtime, registrationMode: "full", lifecycle: {} }), undefined);
    // A fault in either would block the agent.
    assert.ok(!callbacks.before_agent_run && !callbacks.before_tool_call);
    return { callbacks, toArguments: (name, payload) => (name.startsWith("stream:") ? [payload] : [payload.event]) };
  },
  async amp() {
    const callbacks = {};
    plugin.default({ on: (name, callback) => (callbacks[name] = callback) });
    const thread = { state: { subscribe: (callback) => (callbacks["thread.state"] = callback) } };
    const toArguments = (name, payload) => (name === "thread.state" ? [payload.state] : [payload, { thread }]);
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
