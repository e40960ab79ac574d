# The ccxt project's server, ccxt-mcp 0.1.3. Its call_read_method, call_implicit_get
# and watch tools are left out, since they reach the real account too.
pass:
  - describe_exchange
  - describe_method
  - get_ohlcv
  - get_orderbook
  - get_tickers
  - get_trades
  - list_accounts # Names alone, which the other tools ask for.
  - list_exchanges
  - search_markets

answer:
  create_order:
    operation: paper_order
    take: {symbol: symbol, side: side, quantity: amount, client_order_id: params.clientOrderId}
    ignore: [account, confirm]
    switch:
      type:
        market:
          ignore: [price]
          switch:
            amount:
              absent: {require: [cost], take: {notional: cost}}
              any: {ignore: [cost]}
        limit:
          require: [amount, price]
          take: {limit_price: price}
          set: {time_in_force: gtc}

  cancel_order:
    operation: cancel_order
    take: {order_id: id, client_order_id: params.clientOrderId}
    ignore: [account, symbol]

  get_orders:
    operation: get_orders
    take: {order_id: id, symbol: symbol, limit: limit}
    ignore: [account, includeInfo]
    switch:
      status:
        open or absent: {set: {status: open}}
        closed: {set: {status: filled}}
        canceled or cancelled: {set: {status: cancelled}}
        all: {}

  get_my_trades:
    operation: get_orders
    set: {status: filled}
    take: {symbol: symbol, limit: limit}
    ignore: [account]

  get_balance: {operation: get_portfolio, ignore: [account, nonzeroOnly]}
  get_positions: {operation: get_portfolio, ignore: [account]}
