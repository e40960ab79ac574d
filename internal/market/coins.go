package market

import (
	"strings"
	"sync"
)

// words is a set written as its members with a space on either side of each,
// which costs nothing at start-up.
type words string

func (w words) has(word string) bool {
	return !strings.Contains(word, " ") && strings.Contains(string(w), " "+word+" ")
}

// majorCoins are the same coin on every exchange.
const majorCoins words = " ADA AVAX BCH BNB BTC DOGE DOT ETH LINK LTC SOL TRX USDC XRP "

// lookalikeCoins end like a pair.
const lookalikeCoins words = " ALUSD BETH BFUSD BUSD CBBTC CBETH CRVUSD EZETH FDUSD FRXUSD GUSD LBTC LUSD METH " +
	"NEIROETH PUMPBTC PYUSD RETH RLUSD RSETH SOLVBTC STETH SUSD TBTC TUSD WBETH WBTC WEETH WETH WSTETH "

// coinsEndingInBOrT are lesser coins whose pair against USD looks like one against BUSD or TUSD.
const coinsEndingInBOrT words = " AMB AVNT BLAST CASHCAT DENT GALFT GHST GOAT INIT MOB NIGHT PHB PROMPT RDNT RLB " +
	"SCRT STPT UNIBOT USAT VIB VIDT ZENT "

// otherCoins leaves out tickers that are better known as shares, such as CAT and CVX.
const otherCoins words = " 1INCH AAVE AERO AGLD AIXBT AKT ALGO ANKR APE API3 APT AR ARB ARKM ASTER ASTR ATOM AXS " +
	"BABYDOGE BAT BERA BGB BLUR BNT BOME BONK BRETT BSV BTT CAKE CELO CFX CHZ CKB COMP CORE CRO CRV CSPR " +
	"DAI DASH DCR DGB DYDX EGLD EIGEN ENA ENJ ENS EOS ETC ETHFI FARTCOIN FET FIL FLOKI FLOW FLR FTM FTT " +
	"GALA GLM GMT GMX GNO GRT HBAR HMSTR HNT HYPE ICP ICX ILV IMX INJ IOST IOTA IOTX JASMY JITOSOL JTO JUP " +
	"KAIA KAITO KAS KAVA KCS KNC KSM LDO LEO LPT LRC LSK LUNA LUNC MANA MATIC MEME MEW MINA MKR MNT " +
	"MOODENG MORPHO NEAR NEIRO NEO NEXO NOT OKB ONDO OP ORDI PAXG PENDLE PENGU PEPE PI PNUT POL POPCAT PUMP " +
	"PYTH QNT QTUM RAY RENDER RNDR ROSE RPL RSR RUNE RVN SAND SATS SEI SHIB SKY SNX SPX STORJ STRK STX SUI " +
	"SUSHI TAO THETA TIA TON TRB TRUMP TURBO TWT UMA UNI USD1 USDD USDE USDG USDP USDS USTC VET VIRTUAL " +
	"WAXP WIF WLD WLFI WOO XAUT XCH XDC XEC XLM XMR XPL XTZ YFI YGG ZEC ZEN ZETA ZIL ZK ZRO ZRX "

// IsKnownCoin reports whether an upper-case ticker is a well-known coin. Many
// coins that can be traded are not.
func IsKnownCoin(coin string) bool {
	return majorCoins.has(coin) || lookalikeCoins.has(coin) || otherCoins.has(coin)
}

// tickersByName has the coins that people often call by name.
var tickersByName = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"AVALANCHE": "AVAX", "BITCOIN": "BTC", "BITCOIN CASH": "BCH", "CARDANO": "ADA", "CHAINLINK": "LINK",
		"DOGECOIN": "DOGE", "ETHER": "ETH", "ETHEREUM": "ETH", "LITECOIN": "LTC", "MONERO": "XMR",
		"POLKADOT": "DOT", "POLYGON": "POL", "RIPPLE": "XRP", "SHIBA INU": "SHIB", "SOLANA": "SOL",
		"STELLAR": "XLM", "TONCOIN": "TON", "TRON": "TRX", "UNISWAP": "UNI",
	}
})

// namesake describes what a source lists under a coin's ticker, if that is known
// or suspected to be something else. A contested ticker means OKX's coin.
func namesake(source, coin string) string {
	switch [2]string{source, coin} {
	case [2]string{"kraken", "LUNA"}:
		return "Terra Classic"
	case [2]string{"kraken", "UST"}:
		return "the coin called USTC elsewhere"
	case [2]string{"kraken", "LIT"}, [2]string{"binance", "LIT"}:
		return "Litentry"
	case [2]string{"binance", "AI"}:
		return "Sleepless AI"
	case [2]string{"kraken", "AI"}:
		return "not known to be OKX's coin"
	case [2]string{"binance", "SATS"}, [2]string{"binance", "BABYDOGE"}:
		return "traded only in bundles"
	}
	return ""
}
