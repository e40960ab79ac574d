# Alpaca's server, alpaca-mcp-server 2. Stock and option orders are left out, and
# so is close_position, since a stock's ticker can be a coin's.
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
    take: {symbol: symbol, side: side, quantity: qty, client_order_id: client_order_id}
    switch:
      type:
        market or absent: {take: {notional: notional}}
        limit: {require: [qty, limit_price], take: {limit_price: limit_price}}
      time_in_force:
        gtc or absent: {set: {time_in_force: gtc}}
        ioc: {}

  cancel_order_by_id:
    operation: cancel_order
    take: {order_id: order_id}

  get_orders:
    operation: get_orders
    take: {symbol: symbols, limit: limit}
    switch:
      status:
        open or absent: {set: {status: open}}
        closed or all: {}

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
