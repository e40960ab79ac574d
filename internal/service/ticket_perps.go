package service

import (
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/money"
)

const (
	// mostLeverage is above what any venue offers. The limits that bind are the owner's and the venue's.
	mostLeverage     = 1000
	leverageDecimals = 2
)

func readSide(a *api.Arguments) account.Side {
	side := strings.ToLower(a.Text("side"))
	switch isPerps := a.Market() == account.Perps; {
	case isPerps && side == string(account.Long):
		return account.Buy
	case isPerps && side == string(account.Short):
		return account.Sell
	case isPerps:
		return account.Side(a.Choice("side", "buy", "sell", "long", "short"))
	case side == string(account.Short) && a.Market() == account.Stocks:
		a.Fail("side must be buy or sell: a stocks account is long only.")
	case side == string(account.Short):
		a.Fail("side must be buy or sell: this is a spot account, which cannot go short. %s", account.HowToGetPerps)
	}
	return account.Side(a.Choice("side", "buy", "sell"))
}

// readMargin reads the arguments that only a perpetual's order takes.
func readMargin(a *api.Arguments, r *account.Request) {
	if a.Market() != account.Perps {
		for _, name := range []string{"leverage", "reduce_only"} {
			if a.Has(name) && a.Market() == account.Stocks {
				a.Fail("A stocks account is long only and has no margin, so an order takes no %s.", name)
			} else if a.Has(name) {
				a.Fail("This is a spot account, so an order takes no %s. %s", name, account.HowToGetPerps)
			}
		}
		return
	}
	r.Leverage, r.ReduceOnly = readLeverage(a), a.Flag("reduce_only")
}

func readLeverage(a *api.Arguments) money.Amount {
	typed := a.Text("leverage")
	a.Respell("leverage", strings.Trim(typed, "xX×"))
	leverage := a.Amount("leverage")
	isInRange := !leverage.Below(money.Int(1)) && !leverage.Above(money.Int(mostLeverage))
	if typed != "" && (!isInRange || !leverage.RoundDown(leverageDecimals).Equal(leverage)) {
		a.Fail("leverage must be a number from 1 to %d, with at most %d decimals, not %.40q.",
			mostLeverage, leverageDecimals, typed)
	}
	return leverage
}

// sizePerpetual puts a share that was sent as the notional where it belongs. "all" is the free
// cash on either side, unless the order can only close.
func sizePerpetual(a *api.Arguments, r *account.Request, coins, share size) size {
	switch {
	case strings.EqualFold(a.Text("notional"), "all") && !r.ReduceOnly:
		r.AllCash = true
	case share.isGiven():
		return share
	}
	return coins
}
