# OKX's server, @okx_ai/okx-trade-mcp 1.2.9.
advice: >-
  Use the broker's plain spot order tool, swap_place_order on a perps account, or attest's own tools,
  and do not try another route.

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
    match: {newPx: *number, newSz: *number}
    take: {symbol: instId, order_id: ordId, client_order_id: clOrdId, limit_price: newPx, quantity: newSz}
    switch:
      # The server has no tool to amend one swap order, and sends this one's instId on as it is.
      instId:
        /[A-Z0-9]+-USDT-SWAP/: {market: perps, take: {okx_contracts: newSz}}
        any or absent: {match: {instId: *pair}}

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

  spot_get_algo_orders: &algoOrders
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

  spot_get_order: &order
    operation: get_orders
    take: {symbol: instId, order_id: ordId, client_order_id: clOrdId}

  spot_get_orders: &orders
    operation: get_orders
    take: {symbol: instId, limit: limit, cursor: after}
    switch:
      status:
        open or absent: {set: {status: open}}
        history or archive: {set: {status: closed}, take: {status: state}}

  spot_get_fills: &fills
    operation: get_orders
    set: {status: filled}
    take: {symbol: instId, order_id: ordId, limit: limit, cursor: after}
    ignore: [archive]

  swap_place_order:
    operation: paper_order
    market: perps
    advice: >-
      Market, limit, ioc and fok orders are simulated, with tdMode isolated. So are their exits, with slOrdPx and
      tpOrdPx -1.
    require: [instId, sz]
    match: {sz: *number, px: *number, slTriggerPx: *number, tpTriggerPx: *number}
    set: {leverage_as_set: true}
    take: &swapOrder {symbol: instId, side: side, okx_contracts: sz, reduce_only: reduceOnly, client_order_id: clOrdId}
    switch:
      instId: &swap
        /[A-Z0-9]+-USDT-SWAP/: {}
        any:
          refuse: &onlySwaps >-
            Only perpetuals that are margined in USDT are simulated, such as BTC-USDT-SWAP, and no inverse, dated or
            option contract.
      tdMode: &isolated
        isolated: {}
        cross: {refuse: 'The paper account has no cross margin: each position has its own. Send isolated.'}
      posSide: &net
        net or absent: {}
        long or short:
          refuse: &noHedge >-
            The paper account has no hedge mode, but one net position in each contract. Leave posSide out:
            a buy goes long and a sell short, and with reduceOnly either only closes.
      tgtCcy: &swapUnit
        # Here base_ccy means contracts too.
        base_ccy or absent: {}
        quote_ccy:
          take: {notional: sz}
          explain: OKX's server would cut that sum to whole contracts, which attest does not.
        margin: {refuse: 'A size as margin is not simulated. Send margin times leverage as sz, with tgtCcy quote_ccy.'}
      ordType:
        market: {}
        limit: {require: [px], take: {limit_price: px}, set: {time_in_force: gtc}}
        ioc or fok: {require: [px], take: {limit_price: px}, set: {time_in_force: ioc}}
      slTriggerPx:
        absent: {}
        any: {take: {stop_loss: slTriggerPx}, switch: {slOrdPx: {-1: {}}}}
      tpTriggerPx:
        absent: {}
        any:
          take: {take_profit: tpTriggerPx}
          switch: {tpOrdPx: {-1: {}}}
          explain: The take-profit waits as a limit order at tpTriggerPx, under an id of its own.

  swap_close_position:
    operation: paper_order
    market: perps
    set: {close_position: true}
    take: {symbol: instId, client_order_id: clOrdId, cancel_leftovers: autoCxl}
    switch: &position {instId: *swap, mgnMode: *isolated, posSide: *net}

  swap_set_leverage:
    operation: set_leverage
    market: perps
    take: {symbol: instId, leverage: lever}
    switch: *position

  swap_get_leverage:
    operation: get_leverage
    market: perps
    take: {symbol: instId}
    ignore: [mgnMode]

  # A list of one is read as that one. A longer list has no orders.instId.
  swap_batch_amend:
    operation: amend_order
    market: perps
    advice: Send one order at a time, with its instId and newPx, newSz or both.
    match: {orders.newPx: *number, orders.newSz: *number}
    take:
      symbol: orders.instId
      order_id: orders.ordId
      client_order_id: orders.clOrdId
      limit_price: orders.newPx
      okx_contracts: orders.newSz
    require: [orders.instId]
    switch: {orders.instId: *swap}

  swap_cancel_order:
    operation: cancel_order
    market: perps
    take: {symbol: instId, order_id: ordId, client_order_id: clOrdId}

  swap_place_algo_order:
    operation: paper_order
    market: perps
    advice: >-
      Only a conditional stop is simulated here: slTriggerPx with slOrdPx -1, on the last price. For a take-profit,
      place a limit order with reduceOnly. For a linked pair or a trailing stop, use attest's own set_exits, which
      covers the whole position.
    require: [instId, sz]
    match: {sz: *number, slTriggerPx: *number}
    set: {leverage_as_set: true}
    take: {<<: *swapOrder, stop_price: slTriggerPx}
    switch:
      instId: *swap
      tdMode: *isolated
      posSide: *net
      tgtCcy: *swapUnit
      ordType: {conditional: {require: [slTriggerPx]}}
      slOrdPx: {-1: {}}
      slTriggerPxType: {last or absent: {}}
    explain: The order_id is this order's algoId.

  swap_amend_algo_order:
    operation: amend_order
    market: perps
    advice: >-
      A stop and a take-profit are two orders here. Change each in a call of its own, with its order_id as the algoId
      and an order price of -1.
    require: [instId, algoId]
    match: {newSz: *number, newSlTriggerPx: *number, newTpTriggerPx: *number}
    take: {symbol: instId, order_id: algoId, okx_contracts: newSz, stop_price: newSlTriggerPx}
    switch:
      instId: *swap
      newSlTriggerPx:
        absent:
          switch:
            newTpTriggerPx:
              absent: {}
              any: {set: {only_if_closing: true}, take: {limit_price: newTpTriggerPx}}
        any: {}
      newSlOrdPx: {-1 or absent: {}}
      newTpOrdPx: {-1 or absent: {}}
    explain: *twoOrders

  swap_cancel_algo_orders:
    operation: cancel_order
    market: perps
    advice: Cancel one order at a time, or every order with attest's own cancel_order and all.
    require: [orders.algoId]
    take: {symbol: orders.instId, order_id: orders.algoId}
    explain: *twoOrders

  swap_get_algo_orders:
    <<: *algoOrders
    market: perps
    take: {symbol: instId, order_id: algoId, limit: limit, cursor: after}
  swap_get_order: {<<: *order, market: perps}
  swap_get_orders: {<<: *orders, market: perps}
  swap_get_fills: {<<: *fills, market: perps}
  swap_get_positions: {operation: get_portfolio, market: perps}

  account_set_position_mode:
    operation: get_portfolio
    market: perps
    switch: {posMode: {net_mode: {}, long_short_mode: {refuse: *noHedge}}}
    explain: The paper account is always in net mode, so nothing changed.

  account_get_balance: {operation: get_portfolio}
  account_get_asset_balance: {operation: get_portfolio}
  account_get_positions: {operation: get_portfolio}

block:
  spot_batch_orders: Send one order at a time, to spot_place_order, spot_amend_order or spot_cancel_order.
  spot_batch_amend: Change one order at a time, with spot_amend_order.
  spot_batch_cancel: Cancel one order at a time, or every order with attest's own cancel_order and all.
  swap_batch_orders: Send one order at a time, to swap_place_order, swap_batch_amend or swap_cancel_order.
  swap_batch_cancel: Cancel one order at a time, or every order with attest's own cancel_order and all.
  swap_place_move_stop_order: For a trailing stop, use attest's own set_exits, which covers the whole position.
  futures_place_order: *onlySwaps
  futures_set_leverage: *onlySwaps
  option_place_order: *onlySwaps
