// attest for OpenCode: the tools, the guard, and the note under a wrong reply.

import { ask, guard } from "./binary.js";
import { setup } from "./setup.js";

/**
 * The parts of OpenCode's plugin interface that attest uses.
 * @typedef {{mcp?: Record<string, unknown>, permission?: Record<string, unknown>}} Config
 * @typedef {{tool: string, sessionID: string}} Call
 * @typedef {{
 *   config(config: Config): Promise<void>,
 *   "tool.execute.before"(call: Call, given: {args: unknown}): Promise<void>,
 *   "tool.execute.after"(call: Call, result: unknown): Promise<void>,
 *   "experimental.text.complete"(turn: {sessionID: string}, message: {text: string}): Promise<void>,
 * }} Hooks
 */

/** @returns {Promise<Hooks>} */
export async function Attest() {
  return {
    // What the owner has configured for attest stays as it is.
    async config(config) {
      config.mcp ??= {};
      config.mcp.attest ??= { type: "local", command: [setup.binary, "mcp", ...setup.flags] };
      config.permission ??= {};
      if (!Object.keys(config.permission).some((rule) => rule.startsWith("attest"))) {
        Object.assign(config.permission, Object.fromEntries(setup.tools.map((tool) => [`attest_${tool}`, "allow"])));
      }
    },

    async "tool.execute.before"({ tool, sessionID }, { args }) {
      const reason = await guard("opencode", { session_id: sessionID, tool_name: tool, tool_input: args });
      if (reason !== undefined) {
        throw new Error(reason);
      }
    },

    async "tool.execute.after"({ tool, sessionID }, result) {
      const call = { session_id: sessionID, tool_name: tool, tool_response: result };
      await ask(["opencode"], { hook_event_name: "PostToolUse", ...call });
    },

    // The note becomes part of the message, so the model sees it too.
    async "experimental.text.complete"({ sessionID }, message) {
      const reply = { session_id: sessionID, last_assistant_message: message.text };
      const { systemMessage } = await ask(["opencode"], { hook_event_name: "Stop", ...reply });
      if (systemMessage) {
        message.text += `\n\n${systemMessage}`;
      }
    },
  };
}
