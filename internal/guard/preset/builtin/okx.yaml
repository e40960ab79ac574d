# OKX's server, @okx_ai/okx-trade-mcp 1.2.9.
pass:
  - market_get_candles
  - market_get_funding_rate
  - market_get_index_candles
  - market_get_index_ticker
  - market_get_indicator
  - market_get_instruments
  - market_get_instruments_by_category
  - market_get_mark_price
  - market_get_open_interest
  - market_get_orderbook
  - market_get_price_limit
  - market_get_stock_tokens
  - market_get_ticker
  - market_get_tickers
  - market_get_trades
  # Version 1.3.1 has these too.
  - market_filter
  - market_filter_oi_change
  - market_get_oi_history
  - market_list_indicators

answer:
  spot_place_order:
    operation: paper_order
    advice: Spot market, limit, ioc and fok orders are simulated. So are a buy's exits, with slOrdPx and tpOrdPx -1.
    require: [instId, sz]
    match:
      instId: &pair '[A-Z0-9]+-[A-Z]+'
      # attest would take "5%" as a distance, which OKX does not.
      slTriggerPx: &number '[0-9.]+(e[-+]?[0-9]+)?'
      tpTriggerPx: *number
      sz: *number
    take: {symbol: instId, side: side, quantity: sz, client_order_id: clOrdId}
    switch:
      tdMode: {cash: {}}
      ordType:
        market:
          switch:
            tgtCcy:
              base_ccy: {}
              quote_ccy: {take: {notional: sz}}
              # The exchange's rule, although the tool's description says otherwise.
              absent:
                switch:
                  side:
                    buy: {take: {notional: sz}}
                    sell: {}
        # The exchange counts these in coins whatever tgtCcy says.
        limit: &limit
          require: [px]
          take: {limit_price: px}
          ignore: [tgtCcy]
          set: {time_in_force: gtc}
        ioc or fok:
          <<: *limit
          set: {time_in_force: ioc}
      # An exit's own price of -1 means the market. Any other makes a stop-limit order.
      slTriggerPx:
        absent: {}
        any: {take: {stop_loss: slTriggerPx}, switch: {slOrdPx: {-1: {}}}}
      tpTriggerPx:
        absent: {}
        any:
          take: {take_profit: tpTriggerPx}
          switch: {tpOrdPx: {-1: {}}}
          explain: The take-profit waits as a limit sell at tpTriggerPx, under an id of its own.

  spot_amend_order:
    operation: amend_order
    advice: Send newPx, newSz or both. The order keeps its ids.
    match: {instId: *pair, newPx: *number, newSz: *number}
    take: {symbol: instId, order_id: ordId, client_order_id: clOrdId, limit_price: newPx, quantity: newSz}

  spot_cancel_order:
    operation: cancel_order
    take: {order_id: ordId, client_order_id: clOrdId}
    ignore: [instId]

  # An oco or trailing order has a size and stands beside others, so set_exits cannot answer for it.
  # A lone take-profit is no limit order: on the wrong side of the market, that would trade at once.
  spot_place_algo_order:
    operation: paper_order
    advice: >-
      Only a conditional stop is simulated here: slTriggerPx with slOrdPx -1. For a take-profit, place a limit order.
      For a linked pair or a trailing stop, use attest's own set_exits, which covers the whole position.
    require: [instId, sz]
    match: {instId: *pair, sz: *number, slTriggerPx: *number}
    take: {symbol: instId, side: side, quantity: sz, stop_price: slTriggerPx}
    switch:
      tdMode: {cash or absent: {}}
      ordType: {conditional: {require: [slTriggerPx]}}
      slOrdPx: {-1: {}}
      side:
        sell:
          switch:
            tgtCcy: {base_ccy or absent: {}}
        buy:
          switch:
            tgtCcy:
              base_ccy: {}
              # The exchange's rule again.
              quote_ccy or absent: {take: {notional: sz}}
    explain: The order_id is this order's algoId.

  spot_amend_algo_order:
    operation: amend_order
    advice: >-
      A stop and a take-profit are two orders here. Change each in a call of its own, with its order_id as the algoId
      and an order price of -1.
    require: [algoId]
    match: {instId: *pair, newSz: *number, newSlTriggerPx: *number, newTpTriggerPx: *number}
    take: {symbol: instId, order_id: algoId, quantity: newSz, stop_price: newSlTriggerPx}
    switch:
      newSlTriggerPx:
        absent:
          switch:
            newTpTriggerPx:
              absent: {}
              # A plain limit buy is no take-profit, and at such a price would trade at once.
              any: {set: {side: sell}, take: {limit_price: newTpTriggerPx}}
        any: {}
      newSlOrdPx: {-1 or absent: {}}
      newTpOrdPx: {-1 or absent: {}}
    explain: &twoOrders A stop and a take-profit are two orders here, and this call is about one of them.

  spot_cancel_algo_order:
    operation: cancel_order
    require: [algoId]
    take: {symbol: instId, order_id: algoId}
    explain: *twoOrders

  spot_get_algo_orders:
    operation: get_orders
    take: {symbol: instId, limit: limit, cursor: after}
    switch:
      status:
        pending or absent: {set: {status: open}}
        history:
          switch:
            state:
              effective or absent: {set: {status: filled}}
              canceled: {set: {status: cancelled}}
    explain: Plain orders are listed too. A stop or an exit has its order_id as its algoId.

  spot_get_order:
    operation: get_orders
    take: {symbol: instId, order_id: ordId, client_order_id: clOrdId}

  spot_get_orders:
    operation: get_orders
    take: {symbol: instId, limit: limit, cursor: after}
    switch:
      status:
        open or absent: {set: {status: open}}
        history or archive: {set: {status: closed}, take: {status: state}}

  spot_get_fills:
    operation: get_orders
    set: {status: filled}
    take: {symbol: instId, order_id: ordId, limit: limit, cursor: after}
    ignore: [archive]

  account_get_balance: {operation: get_portfolio}
  account_get_asset_balance: {operation: get_portfolio}
  account_get_positions: {operation: get_portfolio}

block:
  spot_batch_orders: Send one order at a time, to spot_place_order, spot_amend_order or spot_cancel_order.
  spot_batch_amend: Change one order at a time, with spot_amend_order.
  spot_batch_cancel: Cancel one order at a time, or every order with attest's own cancel_order and all.
