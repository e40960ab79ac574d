# Alpaca's server, alpaca-mcp-server 2. Stock and option orders are left out,
# since a stock's ticker can be a coin's.
pass:
  - get_all_assets
  - get_asset
  - get_calendar
  - get_clock
  - get_crypto_bars
  - get_crypto_latest_bar
  - get_crypto_latest_orderbook
  - get_crypto_latest_quote
  - get_crypto_latest_trade
  - get_crypto_quotes
  - get_crypto_snapshot
  - get_crypto_trades
  - get_market_movers
  - get_most_active_stocks
  - get_news
  - get_stock_bars
  - get_stock_latest_bar
  - get_stock_latest_quote
  - get_stock_latest_trade
  - get_stock_quotes
  - get_stock_snapshot
  - get_stock_trades

answer:
  place_crypto_order:
    operation: paper_order
    advice: >-
      Market and limit orders are simulated, but not stop_limit. For a stop that sells at the market,
      use attest's own set_exits or paper_order.
    take: {symbol: symbol, side: side, quantity: qty, client_order_id: client_order_id}
    switch:
      type:
        market or absent: {take: {notional: notional}}
        limit: {require: [qty, limit_price], take: {limit_price: limit_price}}
      time_in_force:
        gtc or absent: {set: {time_in_force: gtc}}
        ioc: {}

  close_position:
    operation: paper_order
    advice: >-
      Name a coin by its pair, such as BTC/USD or BTCUSD, since a bare ticker names a stock.
      Give qty or percentage, or neither to sell all.
    set: {side: sell, quantity: all}
    require: [symbol_or_asset_id]
    match:
      # BTC and ETH are funds' tickers too. No stock's has more than five letters.
      symbol_or_asset_id: '[A-Z0-9]+/USDT?|[A-Z0-9]{3,}USD|[A-Z0-9]{2,}USDT'
      qty: &number '[0-9.]+(e[-+]?[0-9]+)?'
    take: {symbol: symbol_or_asset_id}
    switch:
      percentage:
        absent: {take: {quantity: qty}}
        any: {take_percent: {quantity: percentage}}

  replace_order_by_id:
    operation: amend_order
    advice: Send qty, limit_price or stop_price. The order keeps its ids, and waits until it fills or is cancelled.
    require: [order_id]
    match: {qty: *number, limit_price: *number, stop_price: *number}
    take: {order_id: order_id, quantity: qty, limit_price: limit_price, stop_price: stop_price}
    switch:
      time_in_force: {gtc or absent: {}}
    explain: The order keeps its order_id here, instead of getting a new one.

  cancel_all_orders: {operation: cancel_order, set: {all: true}}

  cancel_order_by_id:
    operation: cancel_order
    take: {order_id: order_id}

  get_orders:
    operation: get_orders
    take: {symbol: symbols, limit: limit}
    switch:
      status:
        open or absent: {set: {status: open}}
        closed: {set: {status: closed}}
        all: {}

  get_order_by_id:
    operation: get_orders
    require: [order_id]
    take: {order_id: order_id}

  get_order_by_client_id:
    operation: get_orders
    require: [client_order_id]
    take: {client_order_id: client_order_id}

  get_account_info: {operation: get_portfolio}
  get_all_positions: {operation: get_portfolio}
  get_open_position: {operation: get_portfolio}

block:
  close_all_positions: List the positions, and close each with close_position.
