package candlefile

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	binanceRates = "calc_time,funding_interval_hours,last_funding_rate\n" +
		"1710403200004,8,0.00010000\n1710432000000,8,-0.00002500\n"
	twoRates = "2024-03-14T08:00:00Z 0.0001, 2024-03-14T16:00:00Z -0.000025"
)

func readRatesOf(t *testing.T, content string) (rates, warnings string, err error) {
	t.Helper()
	read, changes, err := ReadFunding(t.Context(), write(t, content))
	var lines []string
	for _, rate := range read {
		lines = append(lines, fmt.Sprint(stamp(rate.Time), " ", rate.Share.Amount()))
	}
	return strings.Join(lines, ", "), strings.Join(changes, "\n"), err
}

func TestEveryFormOfFundingGivesTheSameRates(t *testing.T) {
	_, headless, _ := strings.Cut(binanceRates, "\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(binanceRates)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"Binance's download": binanceRates,
		"without a header":   headless,
		"zipped":             zipped(t, "BTCUSDT-fundingRate-2024-03.csv", binanceRates),
		"gzipped":            gzipped(t, binanceRates),
		"UTF-16":             utf16,
		"joined end to end":  strings.Replace(binanceRates, "\n171043", "\n"+binanceRates[:51]+"171043", 1),
		"attest's":           "time,rate\n2024-03-14T08:00:00Z,0.0001\n2024-03-14T16:00:00Z,-0.000025\n",
		"two bare columns":   "1710403200,1e-4\n1710432000,-2.5E-05\n",
		"newest first":       "time,rate\n1710432000,-0.000025\n1710403200,+.0001\n",
		"a moment early":     "time,rate\n1710403199999,0.0001\n1710432031000,-0.000025\n",
		"an offset":          "time,rate\n2024-03-14 09:00+01:00,0.0001\n2024-03-14 17:00+01:00,\u22120.000025\n",
		"a German sheet": "BTCUSDT;Funding rate\r\n\r\nDate;Time;Funding Rate\r\n" +
			"14.03.2024;08:00;0,0001\r\n14.03.2024;16:00;-2,5E-05\r\n;;\r\n",
		"month first":      "time\trate\n3/14/2024 8:00 AM\t0.0001\n3/14/2024 4:00 PM\t(0.000025)\n",
		"percent signs":    "Time,Funding Interval,Funding Rate\n1710403200,8h,0.0100%\n1710432000,8h,-0.0025 %\n",
		"percent headings": "time,Rate (%)\n1710403200,0.01\n1710432000,0.0025%-\n",
		"rounded times": "fundingTime,datetime,fundingRate\n" +
			"1710403200000,2024-03-14 08:00,0.0001\n1.71043E+12,2024-03-14 16:00,-0.000025\n",
		"OKX's table": "instId,fundingRate,realizedRate,fundingTime\n" +
			"BTC-USDT-SWAP,0.0009,0.0001,1710403200000\nBTC-USDT-SWAP,0.0009,-0.000025,1710432000000\n",
		"ccxt's through pandas": ",symbol,fundingRate,timestamp,datetime\n" +
			"0,BTC/USDT:USDT,0.0001,1710403200000,2024-03-14T08:00:00.000Z\n" +
			"1,BTC/USDT:USDT,-2.5e-05,1710432000000,2024-03-14T16:00:00.000Z\n",
		"Freqtrade's table": "date,open,high,low,close,volume\n" +
			"2024-03-14 08:00:00+00:00,0.0001,0.0,0.0,0.0,0.0\n2024-03-14 16:00:00+00:00,-2.5e-05,0.0,0.0,0.0,0.0\n",
		"Freqtrade's JSON": "[[1710403200000,0.0001,0.0,0.0,0.0,0.0],[1710432000000,-0.000025,0.0,0.0,0.0,0.0]]",
		"pairs in JSON":    "[[1710403200000,0.0001],[1710432000000,-0.000025]]",
		"Hyperliquid's JSON": `[{"coin":"BTC","fundingRate":"0.0001","premium":"0.003","time":1710403200076},` +
			`{"time":1710432000031,"coin":"BTC","fundingRate":"-0.000025","premium":"0.003"}]`,
		"OKX's JSON": `{"code":"0","data":[{"fundingRate":"0.0009","fundingTime":"1710432000000",` +
			`"realizedRate":"-0.000025"},{"fundingTime":"1710403200000","realizedRate":"0.0001"}],"msg":""}`,
		"Bybit's JSON": `{"result":{"list":[{"fundingRate":"-0.000025","fundingRateTimestamp":"1710432000000"},` +
			`{"fundingRate":"0.0001","fundingRateTimestamp":"1710403200000"}]},"time":1710500000000}`,
	} {
		if rates, warnings, err := readRatesOf(t, content); rates != twoRates || warnings != "" {
			t.Errorf("%s: got %s, with the warnings %q and the error %v", name, rates, warnings, err)
		}
	}
}

func TestWhatIsDoneToFundingIsSaid(t *testing.T) {
	for more, want := range map[string]string{
		"1710432000009,8,-2.5e-5\n":       "dropped 1 row that repeated another (line 4)",
		"1710403200000,8,0.0001\n":        "sorted 1 row out of order (line 4)",
		"1710460800000,8,\n":              `skipped 1 row with a flaw (line 4: the rate "" is not a number)`,
		"1710460800000,8,$0.50\n":         "is an amount of money",
		"1710460800000,8,0,0001\n":        "the row has 4 columns, not 3",
		"Total,16,0.000075\n":             `the time "Total"`,
		"1710460800000,8,--0.0001\n":      "is negative",
		"1710460800000,8,0.0001 (est.)\n": "is not a number",
	} {
		if rates, warnings, err := readRatesOf(t, binanceRates+more); rates != twoRates ||
			!strings.Contains(warnings, want) {
			t.Errorf("%q: got %s, with the warnings %q and the error %v", more, rates, warnings, err)
		}
	}
}

func TestRatesThatMayBePercentagesAreDoubted(t *testing.T) {
	for rates, want := range map[[3]string]string{
		{"0.01", "0.0042", "0.01"}:     "took a rate of 0.01 to be 1%",
		{"-0.13", "-0.09", "-0.6"}:     "took a rate of -0.6 to be -60%",
		{"-0.013", "-0.009", "-0.02"}:  "",
		{"0.0001", "0.0075", "0.0001"}: "",
	} {
		content := fmt.Sprintf("1710403200,%s\n1710432000,%s\n1710460800,%s\n", rates[0], rates[1], rates[2])
		if _, warnings, err := readRatesOf(t, content); err != nil || !strings.HasPrefix(warnings, want) ||
			want == "" && warnings != "" {
			t.Errorf("%v: got the warnings %q and the error %v", rates, warnings, err)
		}
	}
}

func TestFundingThatWouldBeMisreadIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"":                                      "empty",
		"time,rate\n":                           "no rates under the header",
		"[]":                                    "no list of funding rates",
		`{"code":-1121,"msg":"no such symbol"}`: "no list of funding rates",
		`[{"time":1710403200,"rate":0.0001},`:   "ends before its list does",
		`[[1710403200,0]] [[1710432000,0]]`:     "more follows",
		`[{"time":1710403200,"value":0.0001}]`:  "name no time or no rate",
		"time,apr\n1710403200,0.1095\n":         "names no column for the rate",
		"when,rate\n1710403200,0.0001\n":        "names no column for the time",
		"time,rate,rate\n1710403200,0,0.0001\n": "the rate is ambiguous",
		"1710403200,0,0001\n1710432000,0,0002":  "the rate cannot be told",
		"1710403200,0.0001,65000.5\n":           "the rate cannot be told",
		"time,rate\n1710403200,-1.5\n":          "For percentages, put %",
		"time,rate\n1.7104E+12,0.0001\n":        "lost digits",
		"time,rate\n01/02/2024 08:00,0.0001\n":  "ambiguous",
		binanceRates + "1710432000000,8,0.3%\n": "two different rates",
		timed("1710403200", "1710403260"):       "a file of candles",
		"1710403200,0.02,0.03,0.01,0.02,9\n":    "a file of candles",
		"[[1710403200000,0.2,0.3,0.1,0.2,9]]":   "a file of candles",

		"time,rate\n1710403200,0\nrate,time\n0,1710432000\n": "this header has",
	} {
		_, _, err := readRatesOf(t, content)
		if refusal, ok := errors.AsType[*Error](err); !ok || !strings.Contains(refusal.Reason, want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestFundingGivenAsCandlesIsNamed(t *testing.T) {
	for _, content := range []string{binanceRates, "[[1710403200000,0.0001,0,0,0,0],[1710432000000,0.0002,0,0,0,0]]"} {
		if _, _, err := readAll(write(t, content)); err == nil || !strings.Contains(err.Error(), "to --funding") {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestBinancesFuturesCandlesAreRead(t *testing.T) {
	const header = "open_time,open,high,low,close,volume,close_time,quote_volume,count," +
		"taker_buy_volume,taker_buy_quote_volume,ignore\n"
	for _, volume := range []string{"7.5", "0"} { // Candles of the mark have none.
		lines, summary, err := readAll(write(t, header+
			"1710403200000,10,12,9,11,"+volume+",1710403259999,80,60,3,33,0\n"+
			"1710403260000,11,12,9,10,"+volume+",1710403319999,80,60,3,33,0\n"))
		if err != nil || lines[0] != "2024-03-14T08:00:00Z 10 12 9 11 "+volume || summary.NoTrades != (volume == "0") {
			t.Errorf("got %q, %+v, %v", lines, summary, err)
		}
	}
}
