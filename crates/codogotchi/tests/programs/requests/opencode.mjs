// @ts-check
// Stands in for OpenCode: gives each line of its input to the plugin as an event, and prints what the plugin posts.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

/** @type {(call: object) => Promise<void>} */
const print = async (call) => console.log(JSON.stringify(call));
const context = { directory: "/work/shop", client: { postSessionIdPermissionsPermissionId: print, _client: { post: print } } };
const exported = Object.values(await import(pathToFileURL(process.argv[2]).href));
const plugins = await Promise.all(exported.map((start) => start(context)));

for await (const line of createInterface({ input: process.stdin })) {
  const { type, properties } = JSON.parse(line);
  for (const plugin of plugins) {
    if (type === "permission.asked") {
      const call = { tool: properties.permission, sessionID: properties.sessionID, callID: properties.tool.callID };
      await plugin["tool.execute.before"](call, { args: properties.metadata });
    }
    await plugin.event({ event: { type, properties } });
  }
}
for (const plugin of plugins) await plugin.dispose();
