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
    advice: >-
      Spot market, limit and stop-loss orders are simulated, at plain prices, and so is a buy's conditional close.
      For a take-profit, place a limit order. For a trailing stop, use attest's own set_exits.
    set: {side: buy}
    require: [pair, volume]
    # A price with a sign, # or % is relative to the market.
    match: {price: &number '[0-9.]+(e[-+]?[0-9]+)?', close_price: *number, volume: *number}
    take: {symbol: pair, quantity: volume, client_order_id: cl_ord_id, order_group: userref, note: reason}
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
      trigger: {last or absent: {}}
      close_ordertype:
        absent: {}
        stop-loss: {require: [close_price], take: {stop_loss: close_price}}
        limit: {require: [close_price], take: {take_profit: close_price}}
        take-profit:
          require: [close_price]
          take: {take_profit: close_price}
          explain: The take-profit waits as a limit sell at close_price. Amend it with limit_price.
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

  kraken_order_amend:
    operation: amend_order
    advice: Send order_qty, limit_price or trigger_price, as plain numbers.
    match: {order_qty: *number, limit_price: *number, trigger_price: *number}
    take:
      order_id: txid
      client_order_id: cl_ord_id
      symbol: pair
      quantity: order_qty
      limit_price: limit_price
      stop_price: trigger_price
    ignore: [acknowledged, reason]
    switch:
      post_only: {false or absent: {}}

  kraken_order_cancel:
    operation: cancel_order
    advice: Cancel one txid or userref at a time, or every order with kraken_order_cancel_all.
    take: {order_id_or_group: txids, client_order_id: cl_ord_id}
    ignore: [acknowledged, reason]

  kraken_order_cancel_all:
    operation: cancel_order
    set: {all: true}
    ignore: [acknowledged, reason]

  kraken_open_orders:
    operation: get_orders
    set: {status: open, limit: 200}
    take: {client_order_id: cl_ord_id}

  kraken_closed_orders:
    operation: get_orders
    set: {status: closed}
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

block:
  # Its price may be a limit or a trigger, and the exchange lets its txid be a userref.
  kraken_order_edit: Use kraken_order_amend, which says which price is meant.
  kraken_order_batch: Send one order at a time, to kraken_order_buy or kraken_order_sell.
  kraken_order_cancel_batch: Use kraken_order_cancel for each order, or kraken_order_cancel_all.
  kraken_order_cancel_after: No timer cancels paper orders. Use kraken_order_cancel_all when it is time.
