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

answer:
  spot_place_order:
    operation: paper_order
    require: [instId, sz]
    match: {instId: '[A-Z0-9]+-[A-Z]+'}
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

  spot_cancel_order:
    operation: cancel_order
    take: {order_id: ordId, client_order_id: clOrdId}
    ignore: [instId]

  spot_get_order:
    operation: get_orders
    take: {symbol: instId, order_id: ordId, client_order_id: clOrdId}

  spot_get_orders:
    operation: get_orders
    take: {symbol: instId, limit: limit, cursor: after}
    switch:
      status:
        open or absent: {set: {status: open}}
        history or archive: {take: {status: state}}

  spot_get_fills:
    operation: get_orders
    set: {status: filled}
    take: {symbol: instId, order_id: ordId, limit: limit, cursor: after}
    ignore: [archive]

  account_get_balance: {operation: get_portfolio}
  account_get_asset_balance: {operation: get_portfolio}
  account_get_positions: {operation: get_portfolio}
