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
    advice: >-
      Market and limit orders are simulated. In params, so are one triggerPrice or stopLossPrice on a market order,
      and a buy's stopLoss and takeProfit, each with only a triggerPrice. For a lone take-profit, place a limit order.
      For a trailing stop, use attest's own set_exits.
    match:
      # attest would take "5%" as a distance, which ccxt does not.
      params.stopLoss.triggerPrice: &number '[0-9.]+(e[-+]?[0-9]+)?'
      params.takeProfit.triggerPrice: *number
      amount: *number
      cost: *number
    take: {symbol: symbol, side: side, quantity: amount, client_order_id: params.clientOrderId}
    ignore: [account, confirm]
    switch:
      type:
        market:
          ignore: [price]
          switch:
            amount:
              absent: {require: [cost], take: {notional: cost}}
              any:
                ignore: [cost]
                # The stop has three names. A second one is left over, and so blocks the call.
                switch: &stop
                  params.triggerPrice:
                    any: {take: {stop_price: params.triggerPrice}}
                    absent:
                      switch:
                        params.stopLossPrice:
                          any: {take: {stop_price: params.stopLossPrice}}
                          absent: {take: {stop_price: params.stopPrice}}
        limit:
          require: [amount, price]
          take: {limit_price: price}
          switch:
            params.timeInForce:
              GTC or absent: {set: {time_in_force: gtc}}
              IOC or FOK: {}
      params.stopLoss.triggerPrice:
        absent: {}
        any:
          take: {stop_loss: params.stopLoss.triggerPrice}
          switch:
            params.stopLoss.type: {market or absent: {}}
      params.takeProfit.triggerPrice:
        absent: {}
        any:
          take: {take_profit: params.takeProfit.triggerPrice}
          switch:
            params.takeProfit.type: {market or absent: {}}
          explain: The take-profit waits as a limit sell at its triggerPrice. Edit it with price.

  # ccxt can turn an order into one of another side or type, and attest cannot.
  edit_order:
    operation: amend_order
    advice: >-
      The side and type cannot change. Send amount, a limit order's price, or a stop's
      params.triggerPrice.
    require: [id]
    match: {amount: *number, price: *number}
    take: {order_id: id, symbol: symbol, side: side, quantity: amount}
    ignore: [account, confirm]
    switch:
      type:
        absent: {take: {limit_price: price}, switch: *stop}
        limit: {require: [price], take: {limit_price: price}}
        market: {switch: *stop}

  cancel_all_orders:
    operation: cancel_order
    advice: Without params this cancels every open order, or every one for the symbol, stops included.
    set: {all: true}
    take: {symbol: symbol}
    ignore: [account, confirm]

  cancel_order:
    operation: cancel_order
    take: {order_id: id, client_order_id: params.clientOrderId}
    # Some exchanges need to be told that the id is a stop's.
    ignore: [account, symbol, params.trigger, params.stop]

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

block:
  # Its closePosition is for derivatives and margin.
  call_write_method: To close a spot position, sell it with create_order. To cancel many orders, use cancel_all_orders.
