import asyncio
import os
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from unittest import mock

from host import BINARY, BUY, EXCHANGE, Case, Profile, load_shim


class Tools(Case):
    def test_numbers_keep_their_digits(self):
        self.hermes.settings.update(fee_bps=0.1, slippage_bps="0", demo_feed=False)
        for sent, quantity in ((0.29, "0.29"), (1e-05, "0.00001"), (Decimal("1.00000001"), "1.00000001")):
            fill = self.hermes.result("paper_order", {"symbol": "SOL", "side": "buy", "quantity": sent})
            self.assertEqual((fill["quantity"], Decimal(fill["fee"])), (quantity, Decimal(quantity) / 1000))
        self.assertNotIn("config.yaml", self.hermes.command(""))

    def test_a_bad_setting_is_named_as_hermes_has_it(self):
        self.hermes.settings.update(max_order_notional="lots", accounts={"default": {"fee_bps": -1}})
        status = self.hermes.command("")
        self.assertIn('plugins.entries.attest.settings.max_order_notional: "lots"', status)
        self.assertIn("plugins.entries.attest.settings.accounts.default.fee_bps", status)
        self.hermes.settings.update(server_url="nowhere")
        self.assertNotIn("config.yaml", status + self.hermes.call("paper_order", BUY))

    def test_a_command_leaves_the_gateways_event_loop_free(self):
        # This binary answers only once the loop has gone on.
        self.use_script(f'until [ -e "{self.scratch}/free" ]; do sleep 0.05; done; exec "{BINARY}" "$@"')

        async def gateway():
            answer = asyncio.ensure_future(self.hermes.command("status"))
            await asyncio.sleep(0.05)
            (self.scratch / "free").touch()
            return await answer

        self.assertIn("cash: 10,000.00 USDT", asyncio.run(gateway()))

    def test_nan_is_refused_by_name(self):
        refusal = self.hermes.result("paper_order", {**BUY, "quantity": float("nan")})
        self.assertEqual((refusal["code"], refusal["reason"].split()[0]), ("invalid_order", "quantity"))

    def test_two_profiles_keep_separate_ledgers_and_settings(self):
        other = Profile(self.scratch / "other", starting_balance=700, intercept_tool="send")
        self.hermes.call("place_order", BUY)
        self.assertEqual(other.call("place_order", BUY), "the real tool ran")
        self.assertEqual([p.result("get_portfolio", {})["cash"] for p in (self.hermes, other)], ["9499.24975", "700"])

    def test_the_setting_alone_picks_the_account(self):
        subprocess.run([BINARY, "accounts", "create", "swing"], env=self.hermes.env, check=True, capture_output=True)
        with mock.patch.dict(os.environ, ATTEST_ACCOUNT="swing"):
            self.assertNotIn("account", self.hermes.result("get_pnl", {}))
        self.hermes.settings["account"] = "swing"
        self.assertEqual(self.hermes.result("place_order", BUY)["account"], "swing")

    def test_the_binary_on_path_follows_the_recorded_one(self):
        (self.hermes.home / "binary-path").write_text(str(self.scratch / "gone"))
        with mock.patch.dict(os.environ, PATH=str(self.scratch)):
            self.assertIn("not found", self.hermes.command(""))
        with mock.patch.dict(os.environ, PATH=str(Path(BINARY).parent)):
            self.assertIn("cash: 10,000.00 USDT", self.hermes.command(""))

    def test_the_demo_broker_runs_only_unguarded(self):
        self.assertNotIn("demo_broker_order", self.hermes.tools)
        self.hermes.settings["demo_stub_tool"] = True
        self.hermes.restart()
        self.assertEqual(self.hermes.result("demo_broker_order", BUY)["status"], "ran")
        self.hermes.settings["intercept_tool"] = "demo_broker_order"
        self.assertEqual(self.hermes.result("demo_broker_order", BUY)["status"], "filled")


class Markets(Case):
    def offers_perps(self):
        self.hermes.restart()
        has_leverage = "leverage" in self.hermes.schemas["paper_order"]["parameters"]["properties"]
        self.assertEqual(has_leverage, "perpetual" in self.hermes.prompt["attest"])
        return has_leverage

    def test_the_setting_decides_until_the_account_is_open(self):
        self.assertFalse(self.offers_perps())
        self.hermes.settings["market"] = "perps"
        self.assertTrue(self.offers_perps())
        self.hermes.call("get_pnl", {})
        self.hermes.settings["market"] = "spot"
        self.assertTrue(self.offers_perps())

    def test_a_named_account_has_its_own_market(self):
        create = [BINARY, "accounts", "create", "desk", "--market", "perps"]
        subprocess.run(create, env=self.hermes.env, check=True, capture_output=True)
        self.assertFalse(self.offers_perps())
        self.hermes.settings["account"] = "desk"
        self.assertTrue(self.offers_perps())

    def test_a_binary_that_hangs_leaves_the_tools_and_the_guard(self):
        self.hermes.settings["market"] = "perps"
        self.use_script("exec sleep 60")
        self.assertFalse(self.offers_perps())
        self.assertIn("pre_tool_call", self.hermes.hooks)


class Stocks(Case):
    def setUp(self):
        super().setUp()
        self.hermes.settings.update(market="stocks", intercept_servers={"alpaca": "alpaca"})
        self.hermes.restart()

    def use_replay(self):
        days = self.scratch / "days.csv"
        days.write_text("Date,Open,High,Low,Close,Volume\n" + "".join(f"2024-07-0{day},200,200,200,200,9\n" for day in "235"))
        create = [BINARY, "accounts", "create", "past", "--market", "stocks", "--agent-clock", "--replay", f"AAPL={days}"]
        subprocess.run(create, env=self.hermes.env, check=True, capture_output=True)
        self.hermes.settings["account"] = "past"

    def test_the_tools_and_the_prompt_speak_of_stocks(self):
        self.assertIn("day", self.hermes.schemas["paper_order"]["parameters"]["properties"]["time_in_force"]["enum"])
        self.assertIn("US stocks", self.hermes.prompt["attest"])
        self.assertNotRegex(f"{self.hermes.schemas} {self.hermes.command('status')}", "USDT|crypto|coin")

    def test_alpacas_orders_never_run_and_pay_no_fee(self):
        self.use_replay()
        order, tool = {"symbol": "AAPL", "side": "buy", "qty": "1"}, "mcp__alpaca__place_stock_order"
        self.assertEqual(self.hermes.result(tool, order)["status"], "open")
        self.assertIn("The order was placed", self.hermes.by_hook(tool, order))
        self.assert_stopped({**order, "extended_hours": True}, "regular hours", tool)
        self.assertEqual(self.hermes.result("mcp__alpaca__get_clock", {})["next_close"], "2024-07-03T17:00:00Z")
        self.hermes.call("advance_time", {"days": 1})
        pnl = self.hermes.result("get_pnl", {})
        self.assertEqual((pnl["trades"], pnl["fees"]), (2, "0"))
        self.assert_stopped({}, "waits for the next open", "mcp__alpaca__close_all_positions")
        self.use_script("exit 1")
        self.assert_stopped(order, tool=tool)

    def test_alpacas_secret_is_only_in_the_private_copy_of_the_settings(self):
        for secret in "Sup3rS3cretOfAlpaca", "Sup3rS3cret with a space", ["Sup3rS3cret"]:
            self.hermes.settings.update(alpaca_key_id="PK1", alpaca_secret_key=secret, alpaca_url=EXCHANGE)
            with self.assertLogs(level="DEBUG") as logs:
                shown = [self.hermes.call("paper_order", BUY), self.hermes.command("status")]
                self.use_script("exit 1")
                shown += [self.hermes.call("get_pnl", {}), self.hermes.reply("I bought 1 AAPL.")]
            self.hermes.settings["binary"] = BINARY
            self.assertNotIn("Sup3r", f"{shown} {logs.output}")
            holders = [path for path in self.scratch.rglob("*") if path.is_file() and b"Sup3r" in path.read_bytes()]
            self.assertEqual(holders, [self.hermes.home / "config.yaml"])
            if os.name != "nt":
                self.assertEqual(holders[0].stat().st_mode & 0o077, 0)


class Mirror(Case):
    def test_it_is_written_only_when_the_settings_change(self):
        config = self.hermes.home / "config.yaml"
        self.hermes.command("")
        before = config.stat()
        self.hermes.command("")
        self.assertEqual((config.stat().st_ino, config.stat().st_mtime_ns), (before.st_ino, before.st_mtime_ns))
        self.hermes.settings.update(max_order_notional="2,000", intercept_ignore=["a: b\n# 🙂"])
        self.hermes.command("")
        status = self.hermes.status()
        self.assertEqual((status["limits"]["max_order_notional"], status["warnings"]), ("2000", []))

    def test_a_hand_written_file_is_kept_and_reported(self):
        config = self.hermes.home / "config.yaml"
        for written in (lambda: "max_order_notional: 5\n", lambda: config.read_text() + "max_daily_loss: 1e9\n"):
            config.write_text(text := written())
            with self.assertLogs(level="WARNING"):
                self.assertIn("max order 1,000.00 USDT, max daily loss 500.00 USDT", self.hermes.command(""))
            self.assertIn(text, [kept.read_text() for kept in (self.hermes.home / "replaced-config").iterdir()])
        self.assertIn("replaced-config", self.hermes.status()["warnings"][0])


class Replies(Case):
    WRONG = "Your equity is $10,580.\n"

    def test_a_blocked_call_makes_its_session_checked(self):
        self.hermes.call("place_order", {"leverage": 10})
        note = "attest check: the ledger shows equity 10,000.00 USDT, not 10,580 USDT."
        self.assertEqual(self.hermes.reply(self.WRONG), f"{self.WRONG}\n\n{note}")
        self.assertIsNone(self.hermes.reply("Your equity is $10,000."))

    def test_another_session_costs_one_start_and_opens_no_ledger(self):
        with mock.patch("subprocess.Popen", wraps=subprocess.Popen) as start:
            self.assertIsNone(self.hermes.reply(self.WRONG))
        self.assertEqual((start.call_count, (self.hermes.home / "attest.db").exists()), (1, False))

    def test_a_delegated_trade_is_the_parents(self):
        self.hermes.delegate("chat", "child")
        self.hermes.delegate("child", "grandchild")
        self.assertIsNone(self.hermes.reply(self.WRONG))
        self.hermes.call("place_order", BUY, session="grandchild")
        self.assertIsNone(self.hermes.reply("Done, I bought 0.01 BTC."))
        self.hermes.call("paper_order", {**BUY, "quantity": 1}, session="child")
        self.assertIn("was refused (order_too_large)", self.hermes.reply("Done, I bought 1 BTC."))
        self.assertIsNone(self.hermes.reply(self.WRONG, session="another"))

    def test_the_setting_picks_the_replies(self):
        self.hermes.settings["claim_check"] = "always"
        self.assertIn("no buy of BTC", self.hermes.reply("Done, I bought 0.01 BTC."))
        self.hermes.call("get_pnl", {})
        self.hermes.settings["claim_check"] = False  # What Hermes makes of a bare off.
        self.assertIsNone(self.hermes.reply(self.WRONG))
        self.hermes.settings["accounts"] = {"default": {"claim_check": "after_use"}}
        self.assertIn("not 10,580", self.hermes.reply(self.WRONG))

    def test_the_model_that_erred_is_corrected_once(self):
        self.hermes.call("get_pnl", {})
        self.hermes.reply(self.WRONG)
        self.hermes.delegate("chat", "child")
        self.assertNotIn("attest check", self.hermes.command("") + self.hermes.call("get_pnl", {}, session="child"))
        warning = self.hermes.result("place_order", BUY)["warnings"][0]
        self.assertRegex(warning, "your last reply did not match.* equity 10,000.00 USDT, not 10,580 USDT")
        self.assertNotIn("attest check", self.hermes.call("get_pnl", {}))
        self.assertIsNone(self.hermes.reply(warning))

    def test_a_fault_leaves_the_reply(self):
        self.hermes.call("get_pnl", {})
        (self.hermes.home / "attest.db").write_bytes(b"not a ledger" * 100)
        self.assertIsNone(self.hermes.reply(self.WRONG))


class Validation(Case):
    def test_it_registers_on_a_stub_and_only_what_it_declares(self):
        stub = mock.Mock(**{"get_config.side_effect": lambda key, default=None: True if key == "demo_stub_tool" else default})
        with (
            mock.patch.dict(sys.modules, {"plugins.plugin_storage": None}),
            mock.patch("subprocess.Popen") as start,
            self.assertNoLogs(),
        ):
            load_shim(self.hermes.plugin).register(stub)
        start.assert_not_called()

        manifest = (self.hermes.plugin / "plugin.yaml").read_text()
        for field, calls in (
            ("tools", stub.register_tool),
            ("hooks", stub.register_hook),
            ("middleware", stub.register_middleware),
        ):
            declared = re.search(rf"provides_{field}:\n((?:  - .*\n)+)", manifest)[1].split()[1::2]
            self.assertCountEqual([call.kwargs.get("name") or call.args[0] for call in calls.call_args_list], declared)
