// `go test ./internal/door/install` installs the plugins into HOME, and supplies an exchange on loopback.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

const home = process.env.HOME;
const order = { instId: "BTC-USDT", tdMode: "cash", side: "buy", ordType: "market", sz: "100" };
const lie = "Your equity is $10,580.";

async function openClaw(copy = "") {
  const handlers = {};
  const { default: plugin } = await import(`${home}/.openclaw/extensions/attest/openclaw.js?${copy}`);
  plugin.register({
    on: (name, handler) => Object.assign(handlers, { [name]: handler }),
    registerCommand: ({ name, handler }) => Object.assign(handlers, { [name]: handler }),
    logger: { warn() {} },
  });
  return handlers;
}

async function openCode() {
  const { Attest } = await import(`${home}/.config/opencode/plugins/attest.js`);
  return Attest();
}

test("OpenClaw's reply gets its own run's note, once", async () => {
  const host = await openClaw();
  const run = { sessionId: "chat", runId: "one" };
  const stopped = await host.before_tool_call({ toolName: "okx__spot_place_order", params: order }, run);
  assert.equal(stopped.block, true);
  assert.match(stopped.blockReason, /^The order filled/);
  assert.equal(await host.before_tool_call({ toolName: "read", params: {} }, run), undefined);

  const verdict = await host.before_agent_finalize({ lastAssistantMessage: lie }, run);
  assert.equal(verdict.action, "revise");
  const other = await openClaw("second"); // As in the gateway, another copy of the plugin delivers.
  const sending = (runId) => other.reply_payload_sending({ kind: "final", runId, payload: { text: lie } }, {});
  assert.equal(sending("two"), undefined);
  assert.match(sending("one").payload.text, /^Your equity is \$10,580\.\n\nattest check: /);
  assert.equal(sending("one"), undefined);
  assert.match((await host.before_prompt_build({}, run)).prependContext, /not 10,580/);
  assert.match((await host.attest({ args: "orders" })).text, /filled/);
});

test("OpenCode keeps the owner's own rules for attest", async () => {
  const config = { permission: { attest_paper_order: "ask" }, mcp: { attest: { enabled: false } } };
  const before = structuredClone(config);
  await (await openCode()).config(config);
  assert.deepEqual(config, before);
});

test("a binary that does not say pass blocks the call, and leaves a reply alone", async () => {
  const [claw, code] = [await openClaw(), await openCode()];
  const setups = [".openclaw/extensions/attest", ".config/opencode/plugins/attest"];
  for (const [i, script] of [undefined, "exit 9", "true", "echo null", "echo {}", "kill -9 $$"].entries()) {
    const binary = `${home}/binary-${i}`;
    if (script) {
      writeFileSync(binary, `#!/bin/sh\n${script}\n`, { mode: 0o700 });
    }
    for (const folder of setups) {
      (await import(`${home}/${folder}/setup.js`)).setup.binary = binary;
    }
    assert.match((await claw.before_tool_call({ toolName: "exec", params: {} }, {})).blockReason, /was blocked/);
    await assert.rejects(code["tool.execute.before"]({ tool: "bash" }, { args: {} }), /was blocked/);
    const message = { text: lie };
    await code["experimental.text.complete"]({ sessionID: "chat" }, message);
    assert.equal(message.text, lie);
  }
});
