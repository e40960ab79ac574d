// `attest setup HOST --install` writes its own version of this file, with the paths of that machine.

/**
 * @typedef {object} Setup
 * @property {string} binary
 * @property {string[]} flags Choose the home and the account.
 * @property {Record<string, string>} env Is laid over the host's own environment.
 * @property {string[]} tools The names of attest's tools.
 * @property {string} instructions Tell the model how to use them, unless the binary has others for the account's market.
 * @property {string} guardFailure Is what the model reads if the binary gives no answer.
 */

/** @type {Setup} */
export const setup = { binary: "attest", flags: [], env: {}, tools: [], instructions: "", guardFailure: "" };
