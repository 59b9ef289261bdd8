/**
 * Payloads keep pi's shapes, cut down to the fields that the hook reads.
 * Nothing listens to `tool_call`, where a fault would block the tool.
 * @param {{on: (name: string, handler: (event: any, context: any) => Promise<void>) => void}} pi
 * @returns {void}
 */
export default function (pi) {
  let working = false;

  /** @type {(event: any, context: any) => Promise<void> | undefined} */
  const report = ({ type, toolName, toolCallId, args, isError, aborted, messages }, context) => {
    if (type === "agent_start" || type === "agent_end") working = type === "agent_start";
    // Between turns a dialog is the user's own doing.
    if (type.startsWith("ui_prompt") && !working) return;
    const last = messages?.findLast((/** @type {{role: string}} */ message) => message.role === "assistant");
    const kept = { args: { command: args?.command }, messages: [{ stopReason: last?.stopReason }] };
    const event = { type, toolName, toolCallId, isError, aborted, ...kept };
    const { sessionManager: session, cwd } = context;
    // After a compaction it does not know the tokens, which 0 stands for.
    const { tokens, contextWindow } = context.getContextUsage?.() ?? {};
    const usage = { tokens: Math.round(tokens ?? 0), contextWindow };
    send(type, { event, session_id: session.getSessionId(), session_name: session.getSessionName?.(), cwd, usage });
    if (type === "session_shutdown") return flush();
  };

  for (const name of [
    "session_start",
    "agent_start",
    "tool_execution_start",
    "tool_execution_end",
    "ui_prompt_start",
    "ui_prompt_end",
    "agent_end",
    "agent_settled",
    "session_info_changed",
    "session_shutdown",
  ]) {
    pi.on(name, harmless(report));
  }
}
