# Bybit's server, bybit-official-trading-server 2.1.18. A pair has one symbol on spot and
# as a perpetual, so every call about orders must have the category spot.
advice: >-
  Only spot trading is simulated: use createOrder with category spot, or attest's own tools,
  and do not try another route.

# Each of these is an unsigned GET under /v5/market.
pass:
  - getAdlAlert
  - getDeliveryPrice
  - getFeeGroupInfo
  - getFundingRateHistory
  - getHistoricalVolatility
  - getIndexPriceComponents
  - getIndexPriceKline
  - getInstrumentsInfo
  - getInsurancePool
  - getLongShortRatio
  - getMarkPriceKline
  - getMarketKline
  - getNewDeliveryPrice
  - getOpenInterest
  - getOrderPriceLimit
  - getOrderbook
  - getPremiumIndexPriceKline
  - getRecentPublicTrades
  - getRiskLimit
  - getRpiOrderbook
  - getServerTime
  - getTickers

answer:
  createOrder:
    operation: paper_order
    advice: >-
      Spot Market and Limit orders are simulated, without margin, post-only, triggers or exits.
      For a stop or a take-profit, use attest's own set_exits or paper_order.
    require: [symbol, qty]
    match:
      symbol: &pair '[A-Z0-9]+USDT'
      # attest would take "all" or "50%" as a size, which Bybit does not.
      qty: &number '[0-9.]+(e[-+]?[0-9]+)?'
      price: *number
    take: {symbol: symbol, side: side, quantity: qty, client_order_id: orderLinkId}
    switch:
      category: &spot {spot: {}}
      # Models often spell out defaults, which change nothing.
      isLeverage: &zero {0 or absent: {}}
      positionIdx: *zero
      reduceOnly: &off {false or absent: {}}
      closeOnTrigger: *off
      mmp: *off
      rpiTakerAccess: *off
      orderFilter: &plain {Order or absent: {}}
      orderType:
        Market:
          switch:
            timeInForce: {GTC or IOC or FOK or absent: {}}
            marketUnit:
              baseCoin: {}
              quoteCoin: {take: {notional: qty}}
              # The exchange's rule, which the tool's description leaves out.
              absent:
                switch:
                  side:
                    Buy: {take: {notional: qty}}
                    Sell: {}
        Limit:
          require: [price]
          take: {limit_price: price}
          switch:
            # The exchange counts a limit order in coins, so with quoteCoin the caller meant another size.
            marketUnit: {baseCoin or absent: {}}
            timeInForce:
              GTC or absent: {set: {time_in_force: gtc}}
              IOC or FOK: {set: {time_in_force: ioc}}

  amendOrder:
    operation: amend_order
    advice: Send the price, the qty or both of a spot order. To move a stop, use attest's own amend_order.
    match: {symbol: *pair, qty: *number, price: *number}
    take: {symbol: symbol, order_id: orderId, client_order_id: orderLinkId, limit_price: price, quantity: qty}
    switch: {category: *spot}

  cancelOrder:
    operation: cancel_order
    advice: Name one spot order, by its orderId or its orderLinkId.
    match: {symbol: *pair}
    take: {symbol: symbol, order_id: orderId, client_order_id: orderLinkId}
    switch: {category: *spot, orderFilter: *plain}

  getOpenOrders:
    operation: get_orders
    advice: The paper account has spot orders only.
    take: &filters {symbol: symbol, order_id: orderId, client_order_id: orderLinkId, limit: limit, cursor: cursor}
    switch:
      category: *spot
      # An id finds its order, open or not.
      orderId:
        any: {}
        absent:
          switch:
            orderLinkId:
              any: {}
              absent:
                switch:
                  openOnly:
                    0 or absent: {set: {status: open}}
                    1: {set: {status: closed}}

  getOrderHistory:
    operation: get_orders
    advice: The paper account has spot orders only, and each ends as Filled or Cancelled.
    take: *filters
    switch:
      category: *spot
      orderStatus:
        absent: {set: {status: closed}}
        Filled: {set: {status: filled}}
        Cancelled: {set: {status: cancelled}}

  getWalletBalance: {operation: get_portfolio, ignore: [accountType]}
  getAssetOverview: {operation: get_portfolio}

block:
  # On spot it spares stops, which attest's cancel of all orders does not.
  cancelAllOrders: >-
    Cancel each order with cancelOrder. To cancel stops and exits as well, use attest's own cancel_order with all.
  batchCreateOrders: &create Send one order at a time, to createOrder.
  batchAmendOrders: &amend Change one order at a time, with amendOrder.
  batchCancelOrders: &cancel Cancel one order at a time, with cancelOrder.
  wsCreateOrder: *create
  wsAmendOrder: *amend
  wsCancelOrder: *cancel
  wsBatchCreateOrders: *create
  wsBatchAmendOrders: *amend
  wsBatchCancelOrders: *cancel
  preCheckOrder: To preview an order, use attest's own paper_order with dry_run.
  setTradingStop: For a stop or a take-profit on a coin that you hold, use attest's own set_exits.
  getPositionInfo: &balance The paper account holds coins and USDT only. Read them with getWalletBalance.
  accountCoinBalanceQuery: *balance
  userAssetInfoQuery: *balance
