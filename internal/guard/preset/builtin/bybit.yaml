# Bybit's server, bybit-official-trading-server 2.1.18. A pair has one symbol on spot and
# as a perpetual, so the category of a call about orders says which account it is for.
advice: >-
  Use createOrder with category spot, or linear on a perps account, or attest's own tools,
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
      Spot Market and Limit orders are simulated, without margin, post-only, triggers or exits. A linear one may also
      have a market stopLoss and takeProfit, or be a Market order with a stop's triggerPrice, all on the last price.
      For any other stop or take-profit, use attest's own set_exits or paper_order.
    require: [symbol, qty]
    match:
      # attest would take "all" or "50%" as a size, which Bybit does not.
      qty: &number '[0-9.]+(e[-+]?[0-9]+)?'
      price: *number
    take: {symbol: symbol, side: side, quantity: qty, client_order_id: orderLinkId}
    switch:
      category:
        spot:
          match: {symbol: &pair '[A-Z0-9]+USDT'}
          switch:
            # Models often spell out defaults, which change nothing.
            positionIdx: &zero {0 or absent: {}}
            reduceOnly: &off {false or absent: {}}
            closeOnTrigger: *off
            orderFilter: &plain {Order or absent: {}}
            orderType:
              Market:
                switch:
                  timeInForce: &atOnce {GTC or IOC or FOK or absent: {}}
                  marketUnit:
                    baseCoin: {}
                    quoteCoin: {take: {notional: qty}}
                    # The exchange's rule, which the tool's description leaves out.
                    absent:
                      switch:
                        side:
                          Buy: {take: {notional: qty}}
                          Sell: {}
              Limit: &limit
                require: [price]
                take: {limit_price: price}
                switch:
                  # The exchange counts a limit order in coins, so with quoteCoin the caller meant another size.
                  marketUnit: &coins {baseCoin or absent: {}}
                  timeInForce:
                    GTC or absent: {set: {time_in_force: gtc}}
                    IOC or FOK: {set: {time_in_force: ioc}}
        linear:
          market: perps
          match: {triggerPrice: *number, stopLoss: *number, takeProfit: *number}
          set: {leverage_as_set: true}
          take: {reduce_only: reduceOnly}
          switch:
            symbol: &perpetual
              /[A-Z0-9]+USDT/: {}
              any: &otherContract
                refuse: >-
                  Only perpetuals that are margined in USDT are simulated, such as the linear BTCUSDT, and no inverse,
                  dated, USDC or option contract.
            positionIdx: &oneWay
              0 or absent: {}
              1 or 2: &noHedge
                refuse: >-
                  The paper account has no hedge mode, but one net position in each contract. Send positionIdx 0:
                  a Buy goes long and a Sell short, and with reduceOnly either only closes.
            closeOnTrigger: {false or absent: {}, true: {set: {reduce_only: true}}}
            orderFilter: *plain
            orderType:
              Market:
                switch:
                  timeInForce: *atOnce
                  marketUnit: *coins
                  triggerPrice:
                    absent: {}
                    # A stop waits for a worse price. A trigger on the other side would be a take-profit.
                    any:
                      take: {stop_price: triggerPrice}
                      switch:
                        triggerBy: &lastPrice {LastPrice or absent: {}}
                        side:
                          Buy: {switch: {triggerDirection: {1: {}}}}
                          Sell: {switch: {triggerDirection: {2: {}}}}
              Limit: *limit
            stopLoss: &stopLoss
              0 or absent: {}
              any: {take: {stop_loss: stopLoss}}
            takeProfit: &takeProfit
              0 or absent: {}
              any:
                take: {take_profit: takeProfit}
                explain: The take-profit waits as a limit order at its price, under an id of its own.
            slTriggerBy: *lastPrice
            tpTriggerBy: *lastPrice
            slOrderType: &atMarket {Market or absent: {}}
            tpOrderType: *atMarket
            tpslMode:
              Partial: {}
              Full or absent:
                explain: Any exits cover what this order opens. To cover all of a larger position, use setTradingStop.
        inverse or option: *otherContract
      isLeverage: *zero
      mmp: *off
      rpiTakerAccess: *off

  amendOrder:
    operation: amend_order
    advice: >-
      Send the price, the qty or both, or a linear stop's triggerPrice. To move any other stop, use attest's own
      amend_order.
    match: {symbol: *pair, qty: *number, price: *number, triggerPrice: *number}
    take: {symbol: symbol, order_id: orderId, client_order_id: orderLinkId, limit_price: price, quantity: qty}
    switch:
      category:
        spot: {}
        linear: {market: perps, take: {stop_price: triggerPrice}, switch: {triggerBy: *lastPrice}}

  cancelOrder:
    operation: cancel_order
    advice: Name one order, by its orderId or its orderLinkId.
    match: {symbol: *pair}
    take: {symbol: symbol, order_id: orderId, client_order_id: orderLinkId}
    switch:
      category: &either {spot: {market: spot}, linear: {market: perps}}
      orderFilter: *plain

  cancelAllOrders:
    operation: cancel_order
    market: perps
    advice: With a symbol or the settleCoin USDT, and no filter, this cancels stops and exits too.
    match: {symbol: *pair}
    set: {all: true}
    take: {symbol: symbol}
    switch:
      category:
        linear: {switch: {settleCoin: {USDT: {}, absent: {require: [symbol]}}}}
        # On spot it spares stops, which attest's cancel of all orders does not.
        spot:
          market: spot
          refuse: >-
            Cancel each order with cancelOrder. To cancel stops and exits as well, use attest's own cancel_order
            with all.

  setLeverage:
    operation: set_leverage
    market: perps
    advice: Send one value as both buyLeverage and sellLeverage. The paper account has no hedge mode.
    require: [buyLeverage, sellLeverage]
    same: {sellLeverage: buyLeverage}
    take: {symbol: symbol, leverage: buyLeverage}
    switch: {category: &linear {linear: {}, inverse or option: *otherContract}, symbol: *perpetual}

  # Bybit keeps an exit that the call leaves out, and set_exits would not.
  setTradingStop:
    operation: set_exits
    market: perps
    advice: >-
      Send both stopLoss and takeProfit, with 0 for one that is not wanted, and tpslMode Full. For a trailing stop,
      or a coin that you hold on spot, use attest's own set_exits.
    require: [stopLoss, takeProfit]
    match: {stopLoss: *number, takeProfit: *number}
    take: {symbol: symbol}
    switch:
      category: *linear
      symbol: *perpetual
      positionIdx: *oneWay
      tpslMode: {Full or absent: {}}
      trailingStop: *zero
      stopLoss: *stopLoss
      takeProfit: *takeProfit
      slTriggerBy: *lastPrice
      tpTriggerBy: *lastPrice
      slOrderType: *atMarket
      tpOrderType: *atMarket

  setMarginMode:
    operation: get_portfolio
    market: perps
    switch:
      setMarginMode:
        ISOLATED_MARGIN: {explain: "The paper account's margin is always isolated, so nothing changed."}
        any: {refuse: 'The paper account has no cross or portfolio margin: each position has its own, isolated.'}

  switchPositionMode:
    operation: get_portfolio
    market: perps
    ignore: [category, symbol, coin]
    switch:
      mode:
        0: {explain: 'The paper account is always in one-way mode, so nothing changed.'}
        3: *noHedge

  getPositionInfo: {operation: get_portfolio, market: perps, switch: {category: *linear}}

  getOpenOrders:
    operation: get_orders
    advice: The paper account has spot or linear orders.
    take: &filters {symbol: symbol, order_id: orderId, client_order_id: orderLinkId, limit: limit, cursor: cursor}
    switch:
      category: *either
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
    advice: The paper account has spot or linear orders, and each ends as Filled or Cancelled.
    take: *filters
    switch:
      category: *either
      orderStatus:
        absent: {set: {status: closed}}
        Filled: {set: {status: filled}}
        Cancelled: {set: {status: cancelled}}

  getWalletBalance: {operation: get_portfolio, ignore: [accountType]}
  getAssetOverview: {operation: get_portfolio}

block:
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
  addReduceMargin: &margin A position's margin follows from its leverage here, and cannot be changed by hand.
  setAutoAddMargin: *margin
  accountCoinBalanceQuery: &balance The paper account holds coins and USDT only. Read them with getWalletBalance.
  userAssetInfoQuery: *balance
