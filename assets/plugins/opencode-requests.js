const MAY_ANSWER = false;
const MOST_CALLS = 64;

/**
 * Hands each request to a hook of its own, which lives as long as the request does. OpenCode's prompt never waits.
 * @param {{client: any}} context
 * @returns {Promise<Record<string, (...values: any[]) => Promise<void>>>}
 */
export const CodogotchiRequests = async ({ client }) => {
  /** The top session above each subagent's. @type {Map<string, string>} */
  const parents = new Map();
  /** A request holds only part of its tool's input. @type {Map<string, {tool: string, args: object}>} */
  const calls = new Map();
  /** By request. @type {Map<string, {sessionID: string, child: import("node:child_process").ChildProcess}>} */
  const hooks = new Map();

  /** @type {(request: any) => {tool: string, args: object}} */
  const describe = ({ questions, permission, patterns, metadata, tool }) => {
    if (questions) return { tool: "question", args: { questions } };
    const call = calls.get(tool?.callID);
    if (!call) return { tool: permission, args: { ...metadata, patterns } };
    return call.tool === permission ? call : { tool: call.tool, args: { ...call.args, permission, patterns } };
  };

  /** @type {(request: any, body: object) => Promise<unknown>} */
  const reply = ({ id, sessionID, questions }, body) =>
    questions
      ? client._client.post({ url: "/question/{id}/reply", path: { id }, body })
      : client.postSessionIdPermissionsPermissionId({ path: { id: sessionID, permissionID: id }, body });

  /** @type {(type: string, request: any) => void} */
  const ask = (type, request) => {
    const { id, sessionID } = request;
    const parentID = parents.get(sessionID);
    const waits = MAY_ANSWER && !parentID;
    const payload = { type, sessionID, parentID, input: { ...describe(request), callID: request.tool?.callID } };
    const child = spawn(HOOK[0], [...HOOK.slice(1), "--event", type, "--request", waits ? "answer" : "show"], {
      stdio: ["pipe", waits ? "pipe" : "ignore", "ignore"],
      windowsHide: true,
    });
    hooks.set(id, { sessionID, child });
    let output = "";
    child.stdout?.setEncoding("utf8").on("data", (text) => (output += text));
    child.on("error", () => hooks.delete(id));
    child.on(
      "close",
      harmless(() => hooks.delete(id) && output && reply(request, JSON.parse(output))),
    );
    // The input stays open: its end tells the hook that the request, or OpenCode, is gone.
    child.stdin?.on("error", () => {}).write(JSON.stringify(payload));
  };

  /** @type {(isOver: (id: string, sessionID: string) => boolean) => void} */
  const end = (isOver) => {
    for (const [id, { sessionID, child }] of hooks) {
      if (isOver(id, sessionID) && hooks.delete(id)) child.stdin?.end();
    }
  };

  return {
    "tool.execute.before": harmless(({ tool, callID }, output) => {
      calls.set(callID, { tool, args: output.args });
      if (calls.size > MOST_CALLS) calls.delete([...calls.keys()][0]);
    }),
    "tool.execute.after": harmless(({ callID }) => calls.delete(callID)),
    event: harmless(({ event: { type, properties } }) => {
      const { info, status } = properties;
      if (type.startsWith("session.") && info?.parentID) {
        parents.set(info.id, parents.get(info.parentID) ?? info.parentID);
      }
      if (/^(permission|question)\.asked$/.test(type)) {
        ask(type, properties);
      } else if (/^(permission|question)\.(replied|rejected)$/.test(type)) {
        end((id) => id === (properties.requestID ?? properties.permissionID));
      } else if (type === "session.deleted" || (type === "session.status" && status.type === "idle")) {
        end((_, sessionID) => sessionID === (properties.sessionID ?? info?.id));
      }
    }),
    dispose: harmless(() => end(() => true)),
  };
};
