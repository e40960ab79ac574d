// attest for OpenClaw: the guard, the note under a wrong reply, and /attest. The manifest adds the tools.

import { ask, DEADLINE_MS, guard, run } from "./binary.js";
import { setup } from "./setup.js";

/**
 * The parts of OpenClaw's plugin interface that attest uses.
 * @typedef {{sessionId?: string, runId?: string}} Context
 * @typedef {{
 *   before_prompt_build: unknown,
 *   before_tool_call: {toolName: string, params: unknown},
 *   after_tool_call: {toolName: string, result?: unknown},
 *   before_agent_finalize: {lastAssistantMessage?: string, stopHookActive?: boolean},
 *   reply_payload_sending: {kind: string, runId?: string, payload: {text?: string}},
 * }} Events
 * @typedef {object} Api
 * @property {<Name extends keyof Events>(
 *   name: Name, handler: (event: Events[Name], context: Context) => unknown, options: {timeoutMs: number},
 * ) => void} on
 * @property {(command: {
 *   name: string, description: string, acceptsArgs: boolean, handler: (given: {args?: string}) => unknown,
 * }) => void} registerCommand
 * @property {{warn(text: string): void}} logger
 */

// OpenClaw's own limit of 15 s would end a hook before the binary does.
const patient = { timeoutMs: DEADLINE_MS + 5000 };

// A run that delivers no message never collects its note, so the oldest are dropped.
const MAX_WAITING_NOTES = 1000;

// The gateway loads this file twice: one copy sees a reply, and the other its delivery.
const shared = /** @type {Record<symbol, Map<string | undefined, string>>} */ (/** @type {unknown} */ (globalThis));
const NOTES = Symbol.for("attest.waitingNotes");

/** The notes on each run's reply, from its check until its delivery. */
const waitingNotes = shared[NOTES] ?? new Map();
shared[NOTES] = waitingNotes;

/**
 * @param {string} name
 * @param {Context} context
 * @param {Record<string, unknown>} [details]
 */
function tell(name, context, details) {
  return ask(["openclaw"], { hook_event_name: name, session_id: context.sessionId, ...details });
}

/** @param {Api} api */
function addGuard(api) {
  api.on(
    "before_tool_call",
    async ({ toolName, params }, { sessionId }) => {
      const reason = await guard("openclaw", { session_id: sessionId, tool_name: toolName, tool_input: params });
      return reason === undefined ? undefined : { block: true, blockReason: reason };
    },
    patient,
  );
}

/** @param {Api} api */
function addClaimCheck(api) {
  // OpenClaw does not show the model a server's instructions.
  api.on(
    "before_prompt_build",
    async (_, context) => {
      const { hookSpecificOutput, instructions = setup.instructions } = await tell("UserPromptSubmit", context);
      return { appendSystemContext: instructions, prependContext: hookSpecificOutput?.additionalContext };
    },
    patient,
  );
  api.on(
    "after_tool_call",
    ({ toolName, result }, context) => tell("PostToolUse", context, { tool_name: toolName, tool_response: result }),
    patient,
  );
  api.on(
    "before_agent_finalize",
    async ({ lastAssistantMessage, stopHookActive }, context) => {
      const reply = { last_assistant_message: lastAssistantMessage, stop_hook_active: stopHookActive };
      const { systemMessage, decision, reason } = await tell("Stop", context, reply);
      waitingNotes.delete(context.runId);
      if (systemMessage) {
        api.logger.warn(systemMessage); // `openclaw agent` and the HTTP API offer no way to add to a reply.
        waitingNotes.set(context.runId, systemMessage);
      }
      if (waitingNotes.size > MAX_WAITING_NOTES) {
        waitingNotes.delete(waitingNotes.keys().next().value);
      }
      const retry = { instruction: reason, idempotencyKey: "attest", maxAttempts: 1 };
      return decision === "block" ? { action: "revise", reason, retry } : undefined;
    },
    patient,
  );
  api.on(
    "reply_payload_sending",
    ({ kind, runId, payload }, context) => {
      const run = runId ?? context.runId;
      const notes = run && kind === "final" && payload.text && waitingNotes.get(run);
      if (!notes) {
        return undefined;
      }
      waitingNotes.delete(run);
      return { payload: { ...payload, text: `${payload.text}\n\n${notes}` } };
    },
    patient,
  );
}

/** @param {Api} api */
function addCommand(api) {
  api.registerCommand({
    name: "attest",
    description: "The paper trading account",
    acceptsArgs: true,
    handler: async ({ args }) => ({
      text: await run(["slash"], args ?? "").catch((error) => `attest could not be run: ${error.message}`),
    }),
  });
}

export default {
  id: "attest",
  /** @param {Api} api */
  register(api) {
    addGuard(api);
    addClaimCheck(api);
    addCommand(api);
  },
};
