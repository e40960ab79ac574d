from host import REAL, Case

ORDER = {"command": "cd /tmp && Kra'ken' order buy BTCUSD 1"}


class Shell(Case):
    def setUp(self):
        super().setUp()
        self.hermes.settings["intercept_commands"] = ["kraken", "okx"]

    def assert_runs(self, line):
        for route in (self.hermes.call, self.hermes.by_hook):
            self.assertEqual(route("terminal", {"command": line}), REAL)

    def test_only_public_reads_pass(self):
        self.assert_stopped(ORDER, "paper_order", "terminal")
        self.assert_stopped({"command": "kra${X}ken order buy"}, "nothing was sent to kraken", "terminal")
        self.assert_stopped({"action": "submit", "data": "okx spot place"}, "nothing was sent to okx", "process")
        self.assert_runs("kraken ticker BTCUSD | jq .")
        self.assertEqual(self.hermes.call("write_file", {"content": ORDER["command"]}), REAL)
        self.assertIn("the program kraken", self.hermes.command("status"))
        self.hermes.settings["paper_mode"] = False
        self.assert_runs(ORDER["command"])

    def test_without_the_binary_only_lines_that_name_a_program_are_blocked(self):
        self.use_script("exit 9")
        self.assert_stopped(ORDER, "blocked", "terminal")
        self.assert_stopped({"command": "kraken ticker BTCUSD"}, "blocked", "terminal")
        self.assert_stopped({"command": "ls"}, "blocked", "place_order")
        self.hermes.settings["intercept_commands"] = ["hl"]
        self.assert_stopped({"command": "npx hyperliquid-cli trade cancel 1"}, "blocked", "terminal")
        self.assert_runs("cat monthly.txt")

    def test_a_malformed_list_keeps_the_last_valid_one_and_warns(self):
        self.assert_runs("ls")
        self.hermes.settings["intercept_commands"] = {"hl": True}
        for _ in range(2):
            self.assert_stopped(ORDER, "blocked", "terminal")
            self.assert_stopped({"command": "hl trade cancel 1"}, "blocked", "terminal")
            self.assertIn("intercept_commands should be a list", self.hermes.command("status"))
            self.hermes.restart()
