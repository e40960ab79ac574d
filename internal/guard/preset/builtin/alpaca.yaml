# Alpaca's server, alpaca-mcp-server 2. Its stock tools work only on a stocks account, and its
# crypto tools only on a spot account, since a stock's ticker can be a coin's.
pass:
  - get_all_assets
  - get_asset
  - get_calendar
  - get_clock
  - get_crypto_bars
  - get_crypto_latest_bar
  - get_crypto_latest_orderbook
  - get_crypto_latest_quote
  - get_crypto_latest_trade
  - get_crypto_quotes
  - get_crypto_snapshot
  - get_crypto_trades
  - get_market_movers
  - get_most_active_stocks
  - get_news
  - get_stock_bars
  - get_stock_latest_bar
  - get_stock_latest_quote
  - get_stock_latest_trade
  - get_stock_quotes
  - get_stock_snapshot
  - get_stock_trades

answer:
  place_crypto_order:
    operation: paper_order
    advice: >-
      Market and limit orders are simulated, but not stop_limit. For a stop that sells at the market,
      use attest's own set_exits or paper_order.
    take: {symbol: symbol, side: side, quantity: qty, client_order_id: client_order_id}
    switch:
      type:
        market or absent: {take: {notional: notional}}
        limit: {require: [qty, limit_price], take: {limit_price: limit_price}}
      time_in_force:
        gtc or absent: {set: {time_in_force: gtc}}
        ioc: {}

  close_position:
    operation: paper_order
    advice: >-
      Name a coin by its pair, such as BTC/USD or BTCUSD, since a bare ticker names a stock.
      Give qty or percentage, or neither to sell all. For stocks, the owner can open a stocks account:
      `attest accounts create NAME --market stocks`.
    set: {side: sell, quantity: all}
    require: [symbol_or_asset_id]
    match:
      # BTC and ETH are funds' tickers too. No stock's has more than five letters.
      symbol_or_asset_id: '[A-Z0-9]+/USDT?|[A-Z0-9]{3,}USD|[A-Z0-9]{2,}USDT'
      qty: &number '[0-9.]+(e[-+]?[0-9]+)?'
    take: {symbol: symbol_or_asset_id}
    switch:
      percentage:
        absent: {take: {quantity: qty}}
        any: {take_percent: {quantity: percentage}}

  replace_order_by_id:
    operation: amend_order
    advice: Send qty, limit_price or stop_price. The order keeps its ids, and waits until it fills or is cancelled.
    require: [order_id]
    match: {qty: *number, limit_price: *number, stop_price: *number}
    take: {order_id: order_id, quantity: qty, limit_price: limit_price, stop_price: stop_price}
    switch:
      time_in_force: {gtc or absent: {}}
    explain: The order keeps its order_id here, instead of getting a new one.

  cancel_all_orders: &cancel_all {operation: cancel_order, set: {all: true}}

  cancel_order_by_id: &cancel
    operation: cancel_order
    take: {order_id: order_id}

  get_orders: &orders
    operation: get_orders
    take: {symbol: symbols, limit: limit}
    switch:
      status:
        open or absent: {set: {status: open}}
        closed: {set: {status: closed}}
        all: {}

  get_order_by_id:
    operation: get_orders
    require: [order_id]
    take: {order_id: order_id}

  get_order_by_client_id:
    operation: get_orders
    require: [client_order_id]
    take: {client_order_id: client_order_id}

  get_account_info: {operation: get_portfolio}
  get_all_positions: {operation: get_portfolio}
  get_open_position: {operation: get_portfolio}

answer_on_stocks:
  place_stock_order:
    operation: paper_order
    advice: >-
      Market, limit, stop and trailing_stop orders are simulated, and a buy's bracket or oto.
      Only a market order for the day takes notional.
    require: [symbol]
    match: {qty: *number, notional: *number, trail_percent: *number}
    take: {symbol: symbol, side: side, quantity: qty, client_order_id: client_order_id}
    switch:
      extended_hours:
        false or absent: {}
        any: {refuse: Orders fill in the regular hours only. Leave out extended_hours.}
      type:
        market or absent:
          take: {notional: notional}
        limit:
          require: [qty, limit_price]
          take: {limit_price: limit_price}
          switch:
            limit_price: &price
              absent: {}
              '/0*\.[0-9]{1,4}0*|[0-9]+(\.[0-9]{0,2}0*)?/': {}
              any:
                refuse: >-
                  Alpaca takes a price as a plain number with at most two decimals, or four below 1 USD.
        stop:
          require: [qty, stop_price]
          take: {stop_price: stop_price}
          switch:
            stop_price: *price
            time_in_force: &may_wait {day or gtc or absent: {}}
        trailing_stop:
          switch:
            trail_price:
              absent: {}
              any: {refuse: A stop trails by a percentage only. Send trail_percent in place of trail_price.}
            side:
              sell: {require: [qty, trail_percent], take: {trails_by_pct: trail_percent}}
              buy: {refuse: 'A trailing stop can only sell. To buy on a rise, send a stop order.'}
            time_in_force: *may_wait
        stop_limit: &stop_limit
          refuse: >-
            There are no stop-limit orders or exits, since attest's stops trade at the market.
            Send the stop without a limit price, if that will do.
      time_in_force:
        day or absent: {set: {time_in_force: day}}
        gtc:
          set: {time_in_force: gtc}
          switch: &whole_shares
            qty:
              '/[0-9]+(\.0*)?/': {}
              any or absent:
                refuse: Alpaca takes notional, or a fraction of a share, only with time_in_force day.
        ioc or fok:
          switch: *whole_shares
          explain: It fills whole or not at all. While the market is closed, it waits for the opening price.
        opg or cls:
          refuse: >-
            The opening and closing auctions are not simulated. A day order that is sent while the market
            is closed trades at the next open.
      stop_loss_limit_price:
        absent: {}
        any: *stop_limit
      order_class:
        simple: {}
        oco:
          refuse: >-
            An oco has a size and stands beside other sells. For a stop and a target on a whole position,
            use attest's own set_exits.
        bracket: &bracket
          require: [take_profit_limit_price, stop_loss_stop_price]
          take: &exits {take_profit: take_profit_limit_price, stop_loss: stop_loss_stop_price}
          switch: &entry
            side:
              buy: {require: [qty]}
              sell:
                refuse: >-
                  Exits on a sell are those of a short, and the account is long only.
                  To protect shares that are held, use attest's own set_exits.
            take_profit_limit_price: *price
            stop_loss_stop_price: *price
            time_in_force:
              gtc: {}
              day or absent:
                explain: >-
                  The exits do not lapse at the close here, as a day order's may at Alpaca. With gtc they
                  stay there too.
          explain: Each exit has its own id. A fill of one cancels the other, but a cancel of one leaves the other.
        oto:
          take: *exits
          switch:
            stop_loss_stop_price:
              any: {switch: *entry}
              absent: {require: [take_profit_limit_price], switch: *entry}
        # The server makes a bracket of an order that has either exit.
        absent:
          switch:
            take_profit_limit_price:
              any:
                switch:
                  stop_loss_stop_price:
                    any: *bracket
                    absent: &one_exit {refuse: 'A bracket needs both exits. For one alone, send order_class oto.'}
              absent:
                switch: {stop_loss_stop_price: {absent: {}, any: *one_exit}}

  close_position:
    operation: paper_order
    advice: Give qty or percentage, or neither to sell all.
    set: {side: sell, quantity: all}
    match: {qty: *number}
    switch:
      symbol_or_asset_id:
        '/[A-Z]{1,5}([-./][A-Z]{1,2})?/': {take: {symbol: symbol_or_asset_id}}
        '/.*USD[TC]?|.*/.*/':
          refuse: >-
            That is a crypto pair, and the paper account trades US stocks. For crypto, the owner can open a spot
            account: `attest accounts create NAME --market spot`.
        any or absent: {refuse: Name the stock by its ticker. attest knows no asset ids or options.}
      percentage:
        absent: {take: {quantity: qty}}
        any:
          take_percent: {quantity: percentage}
          explain: The percentage is exact here. Alpaca sells only whole shares of a position that has no fraction.

  close_all_positions:
    operation: close_all_positions
    take: {cancel_orders: cancel_orders}

  replace_order_by_id:
    operation: amend_order
    advice: Send qty, limit_price or stop_price. The order keeps its ids.
    require: [order_id]
    match: {qty: *number}
    take: {order_id: order_id, quantity: qty, limit_price: limit_price, stop_price: stop_price}
    switch:
      limit_price: *price
      stop_price: *price
      time_in_force:
        absent: {}
        any: {refuse: 'An order keeps its time_in_force. Leave that out, or cancel it and place another.'}
      trail:
        absent: {}
        any: {refuse: 'A trailing stop keeps its percentage. Cancel it, and place another.'}
    explain: The order keeps its order_id here, instead of getting a new one.

  cancel_all_orders: *cancel_all
  cancel_order_by_id: *cancel
  get_orders: *orders
  get_clock: {operation: get_clock}

block:
  place_option_order: &options Options are not simulated.
  exercise_options_position: *options
  do_not_exercise_options_position: *options
  create_locate: Shorts of stocks are not simulated.
  close_all_positions: List the positions, and close each with close_position.
