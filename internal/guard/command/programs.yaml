# Brokers' command-line programs. Any use that does not begin with one of a program's reads is blocked.
#
#   reads     subcommands that only read the market. One may be followed by anything
#   switches  flags that may come before the subcommand
#   options   the same, for flags that take a value
#   aliases   packages and sister programs that reach the same account. They are blocked whole

# krakenfx/kraken-cli 0.3.2
kraken:
  aliases: [kraken-cli]
  switches: [-v, --verbose]
  options: [-o, --output]
  reads:
    - status
    - server-time
    - assets
    - pairs
    - ticker
    - ohlc
    - orderbook
    - orderbook-grouped
    - trades
    - spreads
    - futures instruments
    - futures tickers
    - futures ticker
    - futures orderbook
    - futures history
    - futures feeschedules
    - futures instrument-status

# okx/agent-trade-kit
okx:
  aliases: [okx-trade-cli, okx-trade-mcp]
  switches: [--demo, --live, --json, --verbose]
  options: [--profile]
  reads:
    - market ticker
    - market tickers
    - market orderbook
    - market candles
    - market trades
    - market instruments
    - market funding-rate
    - market mark-price
    - market open-interest

# binance/binance-skills-hub, version 2
binance-cli:
  reads:
    - futures-usds order-book
    - futures-usds symbol-order-book-ticker
    - futures-usds mark-price
    - futures-usds mark-price-kline-candlestick-data
    - futures-usds get-funding-rate-history
    - futures-usds get-funding-rate-info

# alpacahq/cli
alpaca:
  aliases: [alpaca-mcp-server]
  reads: [data, clock, calendar]

# @coinbase/coinbase-cli. Its reads are not known, so it is blocked whole.
coinbase:
  aliases: [coinbase-cli]

# chrisling-dev/hyperliquid-cli 0.0.5
hl:
  aliases: [hyperliquid-cli]
  reads: [markets ls, markets prices, asset price, asset book]

# openbroker 1.13.0, for Hyperliquid
openbroker:
  reads: [markets, all-markets, search, funding, funding-history, candles, trades]
