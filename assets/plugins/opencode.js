const FORWARDED = /^(session\.(created|deleted|error|compacted)|(permission|question)\.(asked|updated|replied|rejected))$/;

/**
 * Payloads keep OpenCode's shapes, cut down to the fields that the hook reads.
 * @param {{directory: string}} context
 * @returns {Promise<Record<string, (...values: any[]) => Promise<void>>>}
 */
export const Codogotchi = async ({ directory }) => {
  /** The top session above each subagent's. @type {Map<string, string>} */
  const parents = new Map();
  /** @type {Set<string>} */
  const open = new Set();
  /** By session. @type {Map<string, {tokens?: number, contextWindow?: number}>} */
  const usage = new Map();

  /** @type {(sessionID: string, figures: {tokens?: number, contextWindow?: number}) => void} */
  const measure = (sessionID, figures) => void usage.set(sessionID, { ...usage.get(sessionID), ...figures });

  /** @type {(event: string, sessionID: string | undefined, payload: object) => void} */
  const report = (event, sessionID, payload) => {
    if (!sessionID) return;
    const parentID = parents.get(sessionID);
    open.add(parentID ?? sessionID);
    send(event, { ...payload, sessionID, parentID, directory, usage: usage.get(sessionID) });
  };

  /** @type {(input: {tool: string, callID: string}, args?: {command?: string}) => object} */
  const call = ({ tool, callID }, args) => ({ tool, callID, args: { command: args?.command } });

  return {
    "chat.message": harmless((input) => report("chat.message", input.sessionID, {})),
    "chat.params": harmless(({ sessionID, agent, model }) => {
      // A title is written by a smaller model.
      if (agent !== "title") measure(sessionID, { contextWindow: model?.limit?.context });
    }),
    "tool.execute.before": harmless((input, output) =>
      report("tool.execute.before", input.sessionID, { input: call(input, output?.args) }),
    ),
    "tool.execute.after": harmless((input, output) =>
      report("tool.execute.after", input.sessionID, {
        input: call(input, input.args),
        output: { metadata: { exit: output?.metadata?.exit } },
      }),
    ),
    event: harmless(({ event: { type, properties } }) => {
      const { info, part, status, error, tool, callID, reply } = properties;
      if (type.startsWith("session.") && info?.parentID) {
        parents.set(info.id, parents.get(info.parentID) ?? info.parentID);
      }
      if (type === "message.updated" && info.tokens?.total) measure(info.sessionID, { tokens: info.tokens.total });
      // Until the next reply the tokens are not known, which 0 stands for.
      if (type === "session.compacted") measure(properties.sessionID, { tokens: 0 });
      if (type === "message.part.updated" && part.state?.status === "error") {
        const state = { status: "error", metadata: { interrupted: part.state.metadata?.interrupted } };
        report("event", part.sessionID, { type, properties: { part: { tool: part.tool, callID: part.callID, state } } });
      } else if (FORWARDED.test(type) || (type === "session.status" && status.type !== "busy")) {
        const names = { status: { type: status?.type }, error: { name: error?.name } };
        const kept = { ...names, callID: tool?.callID ?? callID, reply };
        report("event", properties.sessionID ?? info?.id, { type, properties: kept });
      }
    }),
    dispose: harmless(() => {
      for (const sessionID of open) send("dispose", { sessionID });
      return flush();
    }),
  };
};
