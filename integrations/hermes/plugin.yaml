# Written by `go generate ./...`. Do not edit.
name: attest
version: "2.0.0"
description: A paper trading account whose numbers the agent cannot make up. Runs the attest binary once per call; that binary reads public prices from crypto exchanges and, if given a key, stock prices from Alpaca.
license: MIT
requires_hermes: '>=0.23.0'
provides_tools:
  - paper_order
  - get_quote
  - get_portfolio
  - get_pnl
  - get_orders
  - cancel_order
  - amend_order
  - set_exits
  - get_candles
  - advance_time
  - demo_broker_order
provides_hooks:
  - pre_tool_call
  - subagent_start
  - transform_llm_output
provides_middleware:
  - tool_execution
config_schema:
  account:
    type: str
    default: default
    description: The account that the agent trades
  accounts:
    type: dict
    description: 'Settings for one account, which win over the ones above (name: settings)'
  allowed_symbols:
    type: list
    description: The only coins or stocks that may be bought (a list of up to 300 coins, or off)
  alpaca_key_id:
    type: str
    description: The id of an Alpaca paper account's key, for live stock prices (up to 200 ASCII characters, with no space)
  alpaca_secret_key:
    type: str
    description: The secret of that key (up to 200 ASCII characters, with no space)
  alpaca_url:
    type: str
    default: https://data.alpaca.markets
    description: Base URL of Alpaca's market data (an https URL, or an http one on this machine)
  binance_url:
    type: str
    default: https://data-api.binance.vision
    description: Base URL of Binance (an http(s) URL)
  binary:
    type: str
    description: Path of the attest binary; when set, no other is tried
  claim_check:
    type: str
    default: after_use
    description: 'Which replies the hooks and Hermes check: those of a conversation that has used attest, all, or none (after_use, always, off)'
  database_url:
    type: str
    description: Keeps the ledger in PostgreSQL instead of attest.db (a postgres:// URL)
  day_start:
    type: str
    default: midnight
    description: Whether the day's loss is measured from the equity at midnight UTC or at the day's first order (midnight, first_order)
  dedupe_window_seconds:
    type: number
    default: 10
    description: How long an equal order from the same session counts as a duplicate; 0 turns that off (0 to 3600)
  demo_feed:
    type: str
    default: "off"
    description: 'Shows what an outage looks like: stale makes every quote 60 s old, down fails every source and sends nothing (off, stale, down)'
  demo_stub_tool:
    type: bool
    default: false
    description: Adds demo_broker_order to Hermes, a fake broker for trying the guard; needs a restart (true, false)
  fee_bps:
    type: number
    description: Fee on each fill, in hundredths of a percent; unless it is set, a stock pays none (0 to 1000); for crypto the default is 10
  fill_model:
    type: str
    default: top
    description: 'How an order is priced: top adds slippage to the best price, book walks the exchange''s order book (top, book)'
  hyperliquid_url:
    type: str
    default: https://api.hyperliquid.xyz
    description: Base URL of Hyperliquid (an http(s) URL)
  intercept_args:
    type: dict
    description: 'That tool''s name for each of attest''s arguments, such as symbol: order.ticker (attest''s name: the tool''s name)'
  intercept_commands:
    type: list
    description: Brokers' programs that a shell may run only for public market reads (a list of programs)
  intercept_ignore:
    type: list
    description: Arguments of that tool that may be dropped; any other unmapped one blocks the call (a list of argument names)
  intercept_servers:
    type: dict
    description: 'MCP servers to guard whole, each with its preset (server: preset)'
  intercept_tool:
    type: str
    description: A real order tool that must never run; its calls become paper orders (a tool's name)
  kraken_url:
    type: str
    default: https://api.kraken.com
    description: Base URL of Kraken (an http(s) URL)
  maintenance_margin_bps:
    type: number
    default: 50
    description: The share of its notional at which a perpetual is liquidated in a replay, in hundredths of a percent (0 to 5000)
  market:
    type: str
    default: spot
    description: What a new account trades; never changes an existing account (spot, perps, stocks)
  max_daily_loss:
    type: number
    default: 500
    description: Loss in one UTC day, in USDT (USD for stocks), that trips the kill switch (above 0)
  max_drawdown_pct:
    type: number
    description: Fall from the run's highest equity, in percent, that trips the kill switch until the owner lifts it (above 0, to 100, or off)
  max_leverage:
    type: number
    default: 10
    description: Highest leverage of a perpetual's position (1 to 1000)
  max_order_exempts_sells:
    type: bool
    default: false
    description: Lets a sell of any size through max_order_notional (true, false)
  max_order_notional:
    type: number
    default: 1000
    description: Largest order, in USDT (USD for stocks) (above 0)
  max_orders_per_day:
    type: number
    description: Most buy orders that are accepted in one UTC day (1 to 1e9, or off)
  max_position_notional:
    type: number
    description: Most USDT (USD for stocks) in one position, waiting orders included (above 0, to 1e18, or off)
  max_quote_age_seconds:
    type: number
    description: An older quote neither fills nor marks; a stock's may be 60 s old unless this is set, and never older (1 to 300); for crypto the default is 10
  notify_url:
    type: str
    description: A Slack, Discord or ntfy address to which watch and serve post alerts (an http(s) URL of up to 2,000 bytes, or off)
  okx_url:
    type: str
    default: https://www.okx.com
    description: Base URL of OKX (an http(s) URL)
  on_wrong_reply:
    type: str
    default: note
    description: note shows the true figure under a wrong reply; correct also has the model answer again, where a host can (note, correct)
  paper_mode:
    type: bool
    default: true
    description: false lets guarded tools run for real, unrecorded (true, false)
  perp_sources:
    type: list
    description: The venues of perpetuals, in order; okx and then hyperliquid, unless sources or okx_url narrows that (a list of okx, hyperliquid)
  quote_cache_seconds:
    type: number
    default: 2
    description: How long a quote is reused (0 to 2)
  server_token:
    type: str
    description: The bearer token for that server (a token)
  server_url:
    type: str
    description: An attest server to act on, instead of the ledger in this home (an http(s) URL)
  slippage_bps:
    type: number
    default: 5
    description: How far a fill's price moves against the order, in hundredths of a percent (0 to 1000)
  sources:
    type: list
    default:
      - okx
      - kraken
      - binance
    description: The exchanges to ask, in order (a list of okx, kraken, binance, hyperliquid)
  starting_balance:
    type: number
    default: 10000
    description: USDT (USD for stocks) for a new account and for a reset; never changes an existing account (above 0, to 1e12)
