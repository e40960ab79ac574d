// Runs the attest binary for the OpenClaw and OpenCode plugins. Every decision is the binary's.

import { execFile } from "node:child_process";
import { setup } from "./setup.js";

// Longer than the binary's own deadline of 20 s, so that it can say what became of a late order.
export const DEADLINE_MS = 25_000;

/**
 * @typedef {object} Answer
 * @property {"pass" | "deny" | "block"} [decision]
 * @property {string} [reason] For the model.
 * @property {string} [systemMessage] For the user.
 * @property {{additionalContext?: string}} [hookSpecificOutput]
 * @property {string} [instructions] In place of those of the setup.
 */

/**
 * Returns what the binary prints. It rejects if the binary fails or is late.
 * @param {string[]} args
 * @param {string} input
 * @returns {Promise<string>}
 */
export function run(args, input) {
  return new Promise((resolve, reject) => {
    const child = execFile(
      setup.binary,
      [...args, ...setup.flags],
      { env: { ...process.env, ...setup.env }, timeout: DEADLINE_MS, killSignal: "SIGKILL", windowsHide: true },
      (error, stdout) => (error ? reject(error) : resolve(stdout)),
    );
    // A binary that stops reading is judged by how it ends.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/**
 * Hands an event to the hook. A failure gives an empty answer.
 * @param {string[]} args The host's name, and any flag.
 * @param {Record<string, unknown>} event
 * @returns {Promise<Answer>}
 */
export async function ask(args, event) {
  try {
    return JSON.parse(await run(["hook", ...args], JSON.stringify(event))) ?? {};
  } catch {
    return {};
  }
}

/**
 * Returns why a call may not run, or nothing if the binary says that it may.
 * @param {string} host
 * @param {{session_id?: string, tool_name: string, tool_input: unknown}} call
 * @returns {Promise<string | undefined>}
 */
export async function guard(host, call) {
  const answer = await ask([host, "--guard"], { hook_event_name: "PreToolUse", ...call });
  return answer.decision === "pass" ? undefined : answer.reason || setup.guardFailure;
}
