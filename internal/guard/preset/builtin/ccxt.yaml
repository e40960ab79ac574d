# The ccxt project's server, ccxt-mcp 0.1.3. Its call_read_method, call_implicit_get
# and watch tools are left out, since they reach the real account too.
advice: >-
  Use the broker's plain spot order tool, which on a perps account trades USDT perpetuals, or attest's own tools,
  and do not try another route.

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
      and an opening order's stopLoss and takeProfit, each with only a triggerPrice. For a lone take-profit, place a
      limit order. For a trailing stop, use attest's own set_exits.
    match:
      # attest would take "5%" as a distance, which ccxt does not.
      params.stopLoss.triggerPrice: &number '[0-9.]+(e[-+]?[0-9]+)?'
      params.takeProfit.triggerPrice: *number
      amount: *number
      cost: *number
    take: {symbol: symbol, side: side, quantity: amount, client_order_id: params.clientOrderId}
    ignore: [account, confirm]
    switch:
      symbol:
        /[A-Z0-9]+/USDT:USDT/:
          market: perps
          set: {leverage_as_set: true}
          take: {reduce_only: params.reduceOnly, leverage: params.leverage}
          switch:
            params.marginMode: &isolated
              isolated or absent: {}
              cross: &noCross
                refuse: 'The paper account has no cross margin: each position has its own. Send isolated.'
            params.tdMode: *isolated
            params.hedged:
              false or absent: {}
              true: &noHedge
                refuse: >-
                  The paper account has no hedge mode, but one net position in each contract. Name no position side:
                  a buy goes long and a sell short, and with params.reduceOnly either only closes.
            params.positionSide: &net {net or both or absent: {}, long or short: *noHedge}
            params.posSide: *net
            params.positionIdx: {0 or absent: {}, 1 or 2: *noHedge}
            # A stop-loss only closes. As a plain market stop it is taken below.
            params.stopLossPrice:
              absent: {}
              any:
                require: [amount]
                set: {reduce_only: true}
                switch: {type: {market: {}}, params.triggerPrice: {absent: {}}}
            # An amount counts the exchange's contracts, and only the account's name can tell which exchange that is.
            amount: &contracts
              absent: {}
              any:
                switch:
                  account:
                    /.*okx.*/: {take: {okx_contracts: amount}}
                    /.*(binance|bybit|bitget|bingx).*/: {}
                    /(.*[^a-z])?(gate(io)?|mexc|kucoin(futures)?|htx|huobi|bitmart|blofin|bitmex)([^a-z].*)?/:
                      refuse: >-
                        At this account's exchange an amount counts contracts, whose size attest does not know.
                        Send cost in USDT, or coins to attest's own tools.
                    any or absent:
                      explain: >-
                        The account's name does not say its exchange, so a contract was taken to be one coin, as at
                        Binance and Bybit. That is wrong at OKX, Gate and others. The owner can put the exchange in
                        the account's name.
        /.+:.*/: &otherContract
          refuse: >-
            Only perpetuals that are margined in USDT are simulated, such as BTC/USDT:USDT, and no inverse, dated,
            USDC or option contract.
        any or absent: {}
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
            symbol:
              /.+:.+/: {explain: The take-profit waits as a limit order at its triggerPrice. Edit it with price.}
              any or absent: {explain: The take-profit waits as a limit sell at its triggerPrice. Edit it with price.}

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
      symbol:
        /[A-Z0-9]+/USDT:USDT/: {market: perps, switch: {amount: *contracts}}
        /.+:.*/: *otherContract
        any or absent: {}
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
    switch: &marketOfSymbol
      symbol:
        /[A-Z0-9]+/USDT:USDT/: {market: perps}
        /.+:.*/: *otherContract
        any: {}
        absent: {market: any}

  cancel_order:
    operation: cancel_order
    take: {order_id: id, client_order_id: params.clientOrderId}
    # Some exchanges need to be told that the id is a stop's.
    ignore: [account, params.trigger, params.stop]
    switch: *marketOfSymbol

  set_leverage:
    operation: set_leverage
    market: perps
    take: {symbol: symbol, leverage: leverage}
    ignore: [account, confirm]
    switch:
      symbol:
        /[A-Z0-9]+/USDT:USDT/: {}
        any: *otherContract
      params.marginMode: *isolated
      params.mgnMode: *isolated
      params.posSide: *net

  set_margin_mode:
    operation: get_portfolio
    market: perps
    ignore: [account, symbol, confirm]
    switch:
      marginMode: {isolated: {}, cross: *noCross}
      params.leverage: &noLeverage
        absent: {}
        any: {refuse: "The paper account's margin is always isolated. Set the leverage with set_leverage."}
      params.lever: *noLeverage
    explain: The paper account's margin is always isolated, so nothing changed.

  call_write_method:
    operation: paper_order
    market: perps
    advice: closePosition takes the symbol alone here.
    ignore: [account, confirm]
    switch:
      method:
        closePosition:
          set: {close_position: true}
          take: {symbol: args, client_order_id: params.clientOrderId}
          switch:
            params.marginMode: *isolated
            args:
              /[A-Z0-9]+/USDT:USDT/: {}
              /.+:.*/: *otherContract
              any or absent: &sell
                market: any
                refuse: >-
                  Only closePosition is simulated, with a perpetual's symbol as its one argument. To close a spot
                  position, sell it with create_order. To cancel many orders, use cancel_all_orders.
        any or absent: *sell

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
