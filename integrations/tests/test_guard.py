import contextlib
import itertools
import json
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

from host import BINARY, BUY, REAL, Case


class Simulation(Case):
    def test_a_call_seen_by_the_middleware_and_the_hook_fills_once(self):
        first = self.hermes.result("place_order", BUY, call="c1")
        self.assertEqual(first["label"], "attest paper mode: this order was simulated, nothing was sent to place_order")
        again = self.hermes.by_hook("place_order", BUY, call="c1")
        self.assertTrue(again.startswith("The order filled and must not be retried."), again)
        self.assertEqual(self.hermes.status()["trades"], 1)
        self.hermes.call("place_order", BUY, call="c1", session="another")
        self.assertEqual(self.hermes.status()["trades"], 2)

    def test_a_model_that_reuses_its_call_id_trades_each_time(self):
        for response, order in (("1", BUY), ("2", BUY), ("2", BUY), ("2", {**BUY, "side": "sell"})):
            self.hermes.call("place_order", order, call="call_0", turn_id="t", api_request_id=f"t:api:{response}")
        self.assertEqual(self.hermes.result("get_pnl", {})["trades"], 3)

    def test_the_hook_says_that_a_preview_is_no_error(self):
        self.assertRegex(self.hermes.by_hook("place_order", {**BUY, "dry_run": True}), "^This is the answer, not an error")

    def test_the_duplicate_guard_stays_on(self):
        self.hermes.settings["dedupe_window_seconds"] = 60
        self.hermes.call("place_order", BUY, call="c1")
        self.assertEqual(self.hermes.result("place_order", BUY, call="c2")["code"], "possible_duplicate")

    def test_twenty_calls_at_once(self):
        def order(i):
            route = self.hermes.call if i % 2 else self.hermes.by_hook
            return route("place_order", {**BUY, "quantity": "0.001"}, call=f"c{i}")

        with ThreadPoolExecutor(20) as pool:
            for shown in pool.map(order, range(20)):
                self.assertIn('"status":"filled"', shown)
        status = self.hermes.status()
        self.assertEqual((status["trades"], status["warnings"][1:]), (20, []))

    def test_only_false_turns_paper_mode_off(self):
        for value in (None, "", 0, "no", "off", "perhaps", [False], True):
            self.hermes.settings["paper_mode"] = value
            self.assert_stopped()
        for value in (False, "false"):
            self.hermes.settings["paper_mode"] = value
            self.assertEqual(self.hermes.call("place_order", BUY), REAL)
        self.assertIn("paper mode: OFF; calls to place_order run for real", self.hermes.command(""))

    def test_status_says_when_a_name_has_not_matched(self):
        self.assertIn("guarding place_order (not matched yet", self.hermes.command("status"))
        self.hermes.call("mcp__broker__place_order", BUY)
        self.assertIn("paper mode: on; guarding place_order\n", self.hermes.command("status"))

    def test_an_account_can_have_its_own_guard(self):
        self.hermes.settings.update(paper_mode=False, accounts={"Default": {"Intercept-Tool": "send", "paper_mode": True}})
        self.assert_stopped(tool="send", saying="was simulated")

    def test_the_account_in_use_picks_the_guard(self):
        self.hermes.settings.update(
            account="Bold", accounts={"default": {"paper_mode": False}, "bold": {"intercept_tool": "send"}}
        )
        self.assert_stopped(tool="send")

    def test_an_accounts_empty_setting_leaves_the_general_one(self):
        self.hermes.settings["accounts"] = {"default": {"intercept_tool": ""}}
        self.assert_stopped(saying="was simulated")

    def test_permission_to_run_covers_one_call(self):
        def run_another(_):
            return self.hermes.by_hook("place_order", BUY, call="c1")

        middleware = self.hermes.middleware["tool_execution"]
        self.assertIn("was simulated", middleware(tool_name="run_code", args={}, next_call=run_another, tool_call_id="c1"))
        self.assertEqual(self.hermes.call("send", BUY, call="c2"), REAL)
        self.hermes.settings["intercept_tool"] = "send"
        self.assertIn("was simulated", self.hermes.by_hook("send", BUY, call="c2"))

    def test_names_match_as_in_the_binary(self):
        self.hermes.settings["binary"] = str(self.scratch / "missing")
        cases = Path(__file__).parents[2] / "internal" / "guard" / "testdata" / "names.json"
        for case in json.loads(cases.read_bytes()):
            self.hermes.settings.update({"intercept_tool": None, "intercept_servers": None, **case["settings"]})
            for tool in case["guarded"]:
                self.assert_stopped(tool=tool)
            for tool in case["free"]:
                self.assertNotIn("nothing was sent", self.hermes.call(tool, BUY), tool)

    def test_an_unguarded_call_starts_no_process_and_reads_no_argument(self):
        with mock.patch("subprocess.Popen") as start:
            self.assertEqual(self.hermes.call("web_search", mock.NonCallableMock(spec=[])), REAL)
        start.assert_not_called()


class WholeServer(Case):
    ORDER = (
        "mcp__my_okx__spot_place_order",
        {"instId": "BTC-USDT", "tdMode": "cash", "side": "buy", "ordType": "market", "sz": 5},
    )

    def setUp(self):
        super().setUp()
        self.hermes.settings["intercept_servers"] = {"my-okx": "okx"}

    def test_each_kind_of_tool(self):
        self.assertEqual(self.hermes.result(*self.ORDER)["quantity"], "0.0001")
        self.assertEqual(self.hermes.result("mcp__my_okx__account_get_balance", {})["trades"], 1)
        self.assertRegex(self.hermes.by_hook("mcp__my_okx__spot_get_fills", {}), "^This is the answer, not an error")
        self.assert_stopped(tool="mcp__my_okx__account_transfer", saying="this call was blocked")
        for route in (self.hermes.call, self.hermes.by_hook):
            self.assertEqual(route("mcp__my_okx__market_get_ticker", {"instId": "BTC-USDT"}), REAL)

    def test_status_warns_of_a_preset_that_cannot_be_used(self):
        self.assertNotIn("warning", self.hermes.command(""))
        self.hermes.settings["intercept_servers"] = {"my-okx": "okex"}
        self.assertRegex(self.hermes.command(""), r'^warning: Every tool of the server "my-okx" is blocked.*"okex"')

    def test_without_the_binary_the_whole_server_is_blocked(self):
        self.hermes.settings["binary"] = str(self.scratch / "missing")
        for tool in ("spot_place_order", "account_transfer", "market_get_ticker"):
            self.assert_stopped(tool=f"mcp__my_okx__{tool}", saying="attest setup hermes")

    def test_a_change_whose_answer_was_lost_is_not_called_blocked(self):
        self.hermes.call(self.ORDER[0], {**self.ORDER[1], "ordType": "limit", "sz": "0.001", "px": "40000"})
        self.use_script(f'"{BINARY}" "$@" | sed -n 1p')
        for tool, args in (
            ("mcp__my_okx__spot_amend_order", {"ordId": "1", "newPx": "41000"}),
            ("cancel_order", {"all": True}),
        ):
            lost = self.hermes.result(tool, args)
            self.assertEqual((lost["code"], lost.get("client_order_id")), ("outcome_unknown", None))
            self.assertIn("get_orders", lost["reason"])
        del self.hermes.settings["binary"]
        order = self.hermes.result("get_orders", {})["orders"][0]
        self.assertEqual((order["status"], order["limit_price"]), ("cancelled", "41000"))

    def test_a_lost_order_has_an_unknown_outcome_and_a_lost_read_is_blocked(self):
        self.use_script(f'"{BINARY}" "$@" | sed -n 1p')
        self.assertEqual(self.hermes.result(*self.ORDER)["code"], "outcome_unknown")
        self.use_script("sleep 2")
        with self.shorten_deadline(0.05):
            self.assertEqual(self.hermes.result("mcp__my_okx__market_get_ticker", {})["code"], "blocked")


class FailsClosed(Case):
    def test_whatever_the_binary_does(self):
        for script in (
            "exit 9",
            "kill -9 $$",
            "true",
            "echo null",
            "echo '[1]'",
            r"printf '\377\376\n'",
            "yes",
            """echo '{"protocol": 2, "pass": true, "text": ""}'""",
            """echo '{"protocol": 1, "text": " ", "message": ""}'""",
            """echo '{"protocol": 1, "text": "done", "message": ""}'""",
            """echo '{"protocol": 1, "pass": "yes", "text": ""}'""",
        ):
            with self.subTest(script):
                self.use_script(script)
                self.assert_stopped(saying='"code": "blocked"')

    def test_a_missing_binary_says_how_to_install_one(self):
        self.hermes.settings["binary"] = str(self.scratch / "missing")
        self.hermes.restart()
        self.assert_stopped(saying="attest setup hermes")
        self.assertIn("attest setup hermes", self.hermes.command(""))
        self.assertEqual(self.hermes.result("get_pnl", {})["status"], "fault")

    def test_a_binary_that_hangs_gives_an_id_to_retry_with(self):
        self.use_script("sleep 2")
        with self.shorten_deadline(0.05):
            self.assert_stopped(saying="outcome_unknown")
            self.assertRegex(self.hermes.result("paper_order", BUY)["client_order_id"], "^hermes-")
            self.assertEqual(self.hermes.result("paper_order", {**BUY, "client_order_id": 7})["client_order_id"], "7")
            self.assertEqual(self.hermes.result("get_pnl", {})["status"], "fault")

    def test_retrying_a_fill_whose_answer_was_lost_trades_once(self):
        self.hermes.settings["intercept_args"] = {"client_order_id": "ref"}
        for trades, (tool, args) in enumerate(
            [("paper_order", BUY), ("place_order", BUY), ("place_order", {**BUY, "ref": "r1"})]
        ):
            self.use_script(f'"{BINARY}" "$@" | sed -n 1p')
            lost = self.hermes.result(tool, args)
            self.assertEqual(lost["code"], "outcome_unknown")
            del self.hermes.settings["binary"]
            retry = self.hermes.result("paper_order", {**BUY, "client_order_id": lost["client_order_id"]})
            self.assertEqual((retry["replayed"], self.hermes.status()["trades"]), (True, trades + 1))

    def test_a_locked_ledger(self):
        self.hermes.command("status")
        with contextlib.closing(sqlite3.connect(self.hermes.home / "attest.db")) as other, self.shorten_deadline(0.3):
            other.execute("BEGIN IMMEDIATE")
            self.assert_stopped()

    def test_a_damaged_ledger(self):
        (self.hermes.home / "attest.db").write_bytes(b"not a ledger" * 100)
        self.assert_stopped(saying="attest.db")

    def test_whatever_the_arguments(self):
        loop = {}
        loop["order"] = loop
        for args in (
            None,
            [],
            "buy",
            {},
            loop,
            {1: 2},
            {"symbol": "\ud800"},
            {**BUY, "leverage": 10},
            {**BUY, "note": "x" * 9_000_000},
        ):
            self.assert_stopped(args, saying="rejected")
        for amount in (float("nan"), float("inf"), object(), b"1", 10**5000, True):
            self.assert_stopped({**BUY, "limit_price": amount}, saying="rejected")
        self.assertEqual(self.hermes.status()["trades"], 0)

    def test_a_malformed_name_keeps_the_last_valid_one_and_warns(self):
        for value in (False, 12, [], {"tool": None}, ["other"], "a, b", object()):
            self.hermes.settings["intercept_tool"] = value
            self.assert_stopped({**BUY, "quantity": "0.001"}, saying="was simulated")
            self.assertIn("intercept_tool should be one tool's name", self.hermes.command(""))
        self.hermes.restart()
        self.assert_stopped(saying="was simulated")

    def test_a_malformed_server_list_keeps_the_last_valid_one(self):
        self.hermes.settings["intercept_servers"] = {"broker": "okx"}
        self.assert_stopped(tool="mcp__broker__withdraw")
        self.hermes.settings["intercept_servers"] = "other"
        self.assert_stopped(tool="mcp__broker__withdraw")
        self.assert_stopped(tool="mcp__other__withdraw")

    def test_an_accounts_malformed_guard_keeps_the_general_one(self):
        self.hermes.settings.update(
            intercept_tool="send",
            intercept_servers={"broker": "okx"},
            accounts={"default": {"intercept_tool": 7, "intercept_servers": 7}},
        )
        self.hermes.restart()
        self.assert_stopped(tool="send", saying="was simulated")
        self.assert_stopped(tool="mcp__broker__withdraw")

    def test_unreadable_accounts_keep_the_accounts_guard(self):
        own = {"intercept_tool": "send", "paper_mode": True}
        self.hermes.settings["paper_mode"] = False
        for spoilt in ("mine", [{"default": own}], {"default": [own]}, {"default": 7}):
            self.hermes.settings["accounts"] = {"default": own}
            self.assert_stopped(tool="send")
            self.hermes.settings["accounts"] = spoilt
            self.assert_stopped(tool="send")
            self.assertEqual(self.hermes.call("web_search", {}), REAL)

    def test_settings_that_the_binary_cannot_read(self):
        self.hermes.settings["accounts"] = "mine"
        self.assert_stopped(saying="plugins.entries.attest.settings cannot be read")

    def test_settings_that_hermes_cannot_give(self):
        self.hermes.settings["intercept_servers"] = {"broker": "okx"}
        self.hermes.restart()
        with mock.patch.object(self.hermes, "get_config", side_effect=RuntimeError):
            self.assert_stopped()
            self.assert_stopped(tool="mcp__broker__withdraw")
            self.assertEqual(self.hermes.call("web_search", {}), REAL)
            with self.assertLogs(level="ERROR"):
                self.hermes.restart()
            self.assert_stopped()

    def half_saved(self, *missing):
        """Has Hermes give no value for some settings for its next few reads, as while its file is being written."""
        reads, whole = itertools.count(), self.hermes.get_config

        def get_config(key, default=None):
            return default if key in missing and next(reads) < 5 * len(missing) else whole(key, default)

        return mock.patch.object(self.hermes, "get_config", get_config)

    def test_a_half_saved_file_of_hermes_lifts_no_guard_and_no_limit(self):
        self.hermes.settings["max_order_notional"] = 1
        self.assert_stopped(saying="order_too_large")
        self.hermes.pauses.stop()
        for missing in (list(self.hermes.settings), ["intercept_tool"], ["max_order_notional"]):
            with self.half_saved(*missing):
                self.assert_stopped(saying="order_too_large")

    def test_limits_that_cannot_be_mirrored_stop_orders(self):
        self.hermes.command("status")
        self.hermes.settings["max_order_notional"] = 1
        with mock.patch.object(os, "replace", side_effect=OSError("no space left")):
            self.assert_stopped(saying="no space left")
            self.assertEqual(self.hermes.result("paper_order", BUY)["status"], "fault")
        self.assertEqual((self.hermes.status()["trades"], list(self.hermes.home.glob(".config-*"))), (0, []))

    def test_a_hermes_without_middleware_keeps_the_hook(self):
        with mock.patch.object(self.hermes, "register_middleware", side_effect=AttributeError), self.assertLogs(level="ERROR"):
            self.hermes.restart()
        self.assertIn("was simulated", self.hermes.by_hook("place_order", BUY))
