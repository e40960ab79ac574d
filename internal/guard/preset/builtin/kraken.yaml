# Kraken's command line as a server: kraken mcp -s all. Its kraken_paper tools
# are left out, since they keep a second set of books.
pass:
  - kraken_assets
  - kraken_ohlc
  - kraken_orderbook
  - kraken_orderbook_grouped
  - kraken_pairs
  - kraken_server_time
  - kraken_spreads
  - kraken_status
  - kraken_ticker
  - kraken_trades

answer:
  kraken_order_buy: &order
    operation: paper_order
    set: {side: buy}
    require: [pair, volume]
    # A price with a sign, # or % is relative to the market.
    match: {price: '[0-9.]+(e[-+]?[0-9]+)?'}
    take: {symbol: pair, quantity: volume, client_order_id: cl_ord_id, note: reason}
    ignore: [acknowledged, userref, stptype]
    switch:
      type:
        market:
          switch:
            timeinforce: {GTC or IOC or absent: {}}
        limit or absent:
          require: [price]
          take: {limit_price: price}
          switch:
            timeinforce:
              GTC or absent: {set: {time_in_force: gtc}}
              IOC or FOK: {}
        stop-loss:
          require: [price]
          take: {stop_price: price}
          switch:
            timeinforce: {GTC or absent: {}}
      validate:
        true: {set: {dry_run: true}}
        false or absent: {}
      reduce_only: {false or absent: {}}
    each:
      oflags:
        viqc: {take: {notional: volume}}
        fcib or fciq or nompp: {}

  kraken_order_sell:
    <<: *order
    set: {side: sell}

  kraken_order_cancel:
    operation: cancel_order
    take: {order_id: txids, client_order_id: cl_ord_id}
    ignore: [acknowledged, reason]

  kraken_open_orders:
    operation: get_orders
    set: {status: open, limit: 200}
    take: {client_order_id: cl_ord_id}

  kraken_closed_orders:
    operation: get_orders
    take: {client_order_id: cl_ord_id}

  kraken_query_orders:
    operation: get_orders
    take: {order_id: txids}

  kraken_trades_history:
    operation: get_orders
    set: {status: filled}

  kraken_balance: {operation: get_portfolio}
  kraken_extended_balance: {operation: get_portfolio}
  kraken_trade_balance: {operation: get_portfolio}
  kraken_positions: {operation: get_portfolio}
