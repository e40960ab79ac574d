# Binance's hosted server. The tools' names are second-hand, from lists that its users have published.
# The arguments are those of Binance's spot REST API, which the tools are said to follow.
advice: >-
  Only spot trading is simulated: use the spot tool newOrder, or attest's own tools, and do not try another route.

pass:
  - spot.depth
  - spot.exchangeInfo
  - spot.klines
  - spot.ticker24hr
  - spot.tickerPrice
  - spot.uiKlines

answer:
  spot.newOrder:
    operation: paper_order
    advice: >-
      MARKET orders are simulated, with quantity or quoteOrderQty, and LIMIT orders, with quantity, price and
      timeInForce. For a stop or a take-profit, use attest's own set_exits or paper_order.
    require: [symbol]
    match:
      symbol: &pair '[A-Z0-9]+USDT'
      # attest would take "all" or "50%" as a size, which Binance does not.
      quantity: &number '[0-9.]+(e[-+]?[0-9]+)?'
      quoteOrderQty: *number
      price: *number
    ignore: [newOrderRespType, recvWindow]
    take: {symbol: symbol, side: side, quantity: quantity, client_order_id: newClientOrderId}
    switch:
      type:
        MARKET: {take: {notional: quoteOrderQty}}
        LIMIT:
          require: [quantity, price]
          take: {limit_price: price}
          switch:
            timeInForce:
              GTC: {set: {time_in_force: gtc}}
              IOC or FOK: {set: {time_in_force: ioc}}

  spot.deleteOrder:
    operation: cancel_order
    advice: Name one order, by either its orderId or its origClientOrderId.
    match: {symbol: *pair}
    # Here newClientOrderId names the cancel, not the order.
    ignore: [newClientOrderId, recvWindow]
    take: {symbol: symbol, order_id: orderId}
    # Given both ids, Binance checks that they agree. attest would not, so it takes only one.
    switch: &oneID
      orderId:
        any: {}
        absent: {require: [origClientOrderId], take: {client_order_id: origClientOrderId}}

  spot.deleteOpenOrders:
    operation: cancel_order
    advice: Give one symbol. All of its orders are cancelled, stops included.
    require: [symbol]
    match: {symbol: *pair}
    ignore: [recvWindow]
    set: {all: true}
    take: {symbol: symbol}

  spot.getOrder:
    operation: get_orders
    ignore: [recvWindow]
    take: {symbol: symbol, order_id: orderId}
    switch: *oneID

  spot.getOpenOrders:
    operation: get_orders
    ignore: [recvWindow]
    set: {status: open}
    take: {symbol: symbol}

  spot.myTrades:
    operation: get_orders
    ignore: [recvWindow]
    set: {status: filled}
    take: {symbol: symbol, order_id: orderId, limit: limit}

  spot.getAccount: {operation: get_portfolio, ignore: [omitZeroBalances, recvWindow]}
  wallet.queryUserWalletBalance: {operation: get_portfolio, ignore: [recvWindow]}

block:
  # It runs any other tool by name, real orders included.
  tool_execute: &direct >-
    Call a spot tool such as newOrder or tickerPrice directly. If it is not offered, use attest's own tools.
  tool_search: *direct
  spot.orderListOco: &exits For a linked stop and take-profit, use attest's own set_exits.
  spot.orderOco: *exits
  spot.orderCancelReplace: &amend To change an order, use attest's own amend_order.
  spot.orderAmendKeepPriority: *amend
  spot.orderTest: To preview an order, use attest's own paper_order with dry_run.
