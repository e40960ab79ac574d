"""Buys $100 of BTC on paper. A refusal is an answer like any other, with exit code 1."""

import json
import subprocess
from decimal import Decimal

done = subprocess.run(["attest", "buy", "BTC", "--usd", "100", "--json"], stdout=subprocess.PIPE, check=False)
order = json.loads(done.stdout)
print(order["summary"])
print("Spent:", Decimal(order["notional"]) + Decimal(order["fee"]) if order["status"] == "filled" else 0)
