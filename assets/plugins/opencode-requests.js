const MAY_ANSWER = false;
const MOST_CALLS = 256;

/**
 * Hands each request to a hook of its own, which lives as long as the request does. OpenCode's prompt never waits.
 * @param {{client: any}} context
 * @returns {Promise<Record<string, (...values: any[]) => Promise<void>>>}
 */
export const CodogotchiRequests = async ({ client }) => {
  /** The top session above each subagent's. @type {Map<string, string>} */
  const parents = new Map();
  /**
   * A request holds only part of its tool's input. A model may give two open calls one id, and then neither is known.
   * @type {Map<string, {tool: string, output: {args: any}} | null>}
   */
  const calls = new Map();
  /** By request. @type {Map<string, {sessionID: string, child: import("node:child_process").ChildProcess}>} */
  const hooks = new Map();

  /** @type {(request: any) => {tool: string, args: object, isWhole: boolean}} */
  const describe = ({ sessionID, questions, permission, patterns, metadata, tool }) => {
    if (questions) return { tool: "question", args: { questions }, isWhole: true };
    const call = calls.get(`${sessionID} ${tool?.callID}`);
    const args = call?.output.args;
    if (!call || (metadata?.command ?? args?.command) !== args?.command) {
      return { tool: permission, args: { ...metadata, patterns }, isWhole: !tool };
    }
    return { tool: call.tool, args: call.tool === permission ? args : { ...args, permission, patterns }, isWhole: true };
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
    const { tool, args, isWhole } = describe(request);
    const waits = MAY_ANSWER && isWhole && !parentID;
    const payload = { type, sessionID, parentID, input: { tool, args, callID: request.tool?.callID } };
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
    "tool.execute.before": harmless(({ tool, sessionID, callID }, output) => {
      const key = `${sessionID} ${callID}`;
      calls.set(key, calls.has(key) ? null : { tool, output });
      if (calls.size > MOST_CALLS) calls.delete([...calls.keys()][0]);
    }),
    "tool.execute.after": harmless(({ sessionID, callID }) => {
      if (calls.get(`${sessionID} ${callID}`)) calls.delete(`${sessionID} ${callID}`);
    }),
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
        const ended = properties.sessionID ?? info?.id;
        end((_, sessionID) => sessionID === ended);
        for (const key of calls.keys()) if (key.startsWith(`${ended} `)) calls.delete(key);
      }
    }),
    dispose: harmless(() => end(() => true)),
  };
};
