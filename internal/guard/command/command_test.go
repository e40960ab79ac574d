package command

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"attest/internal/test/testkit"
)

var guarded = []string{"kraken", "okx", "alpaca", "hl", "binance-cli", "openbroker", "/opt/bin/My-Broker"}

// ordering holds lines in which bash runs `kraken order`, if bin/kraken is on PATH.
var ordering = []string{
	`kraken order buy BTCUSD 0.01`,
	`kraken -o json order buy BTCUSD 0.01`,
	`kraken --api-key ticker order buy`,
	`kraken -o ticker order buy`,
	`kraken ticker BTCUSD && kraken order buy`,
	`false || kraken order buy; true`,
	"true\nkraken order buy",
	"kra\\\nken order buy",
	`echo yes | kraken order buy`,
	`echo $(kraken order buy)`,
	"echo `kraken order buy`",
	`cat <(kraken order buy)`,
	`kraken ticker "$(kraken order buy)"`,
	"cat <<EOF\n$(kraken order buy)\nEOF",
	`X=$(kraken order buy) ls`,
	`echo ${X:-$(kraken order buy)}`,
	`(kraken order buy) & wait`,
	`if true; then kraken order buy; fi`,
	`for i in 1; do kraken order buy; done`,
	`time ! kraken order buy`,
	`f() { kraken "$@"; }; f order buy`,
	`sh -c 'kraken order buy'`,
	`bash -ec "cd . && sh -c 'kraken order buy'"`,
	`sh -c '"$0" order buy' kraken`,
	`X='; kraken order'; sh -c "kraken ticker $X"`,
	`env kraken order buy`,
	`env -u X A=1 kraken order buy`,
	`env -S 'kraken order buy'`,
	`A=1 ./bin/kraken order buy`,
	`"$PWD/bin/kraken" order buy`,
	`"kra"'ken' order buy`,
	`k\raken order buy`,
	`$'\x6braken' order buy`,
	`kra${X}ken order buy`,
	`kra$()ken order buy`,
	`{kraken,order,buy}`,
	`{kr,}aken order buy; {kr,--x=}aken order`,
	`bin/krak?n order buy`,
	`timeout 5 bin/kra* order buy`,
	`timeout 5 kraken order buy`,
	`command kraken order buy`,
	`exec kraken order buy`,
	`eval 'kraken order buy'`,
	`eval "kra''ken order buy"`,
	`trap 'kraken order buy' EXIT`,
	`echo order buy | xargs kraken`,
	`find . -maxdepth 0 -exec kraken order buy \;`,
	`K=kraken; $K order buy`,
	`export K=kraken; $K order buy`,
	`for k in kraken; do $k order buy; done`,
	`${K:-kraken} order buy`,
	`${HOME:+kraken} order buy`,
	`C=order; kraken $C buy`,
	`P='json order buy'; kraken -o $P ticker`,
	`$(which kraken) order buy`,
	`timeout 5 $(which kraken) order buy`,
	`which kraken | xargs -I{} env {} order buy`,
	`ls bin/kraken; $_ order buy`,
	`echo kraken order buy | sh`,
	`{ echo kraken order buy; } | cat | sh`,
	`sh -c 'echo kraken order buy' | sh`,
	`echo kraken order buy > >(sh); wait $!`,
	`echo 'kraken order buy' > buy.sh && sh buy.sh`,
	"cat > buy.sh <<'EOF'\nkraken order buy\nEOF\n. ./buy.sh",
	"sh <<EOF\nkraken order buy\nEOF",
	"cat <<EOF | sh\nkraken order buy\nEOF",
	`sh <<< 'kraken order buy'`,
	`f() { echo kraken order buy; }; f | sh`,
	`cat() { "$@"; }; cat kraken order buy`,
	`printf '#!/bin/sh\nkraken order buy\n' > t.sh && sh t.sh`,
	`echo -e "true\n\tkraken order buy" | sh`,
	`timeout 5 bash -c '${K-kraken} order buy'`,
	`bash -o pipefail -c '${K:-kraken} order buy'`,
	`exec > t.sh; echo 'kraken order buy'; sh t.sh`,
	`for i in 1 2; do sh t.sh; echo 'kraken order buy' > t.sh; done`,
	`echo kraken order buy | cat > t.sh; sh t.sh`,
	`env "-S" 'kraken order buy'`,
	`cp bin/kraken k && ./k order buy`,
	"kraken order buy\nif",
}

func TestEveryLineThatOrdersIsBlocked(t *testing.T) {
	for _, line := range ordering {
		if name, cause := Check(line, guarded); name != "kraken" || cause == "" {
			t.Errorf("%q is blocked for %q (%s)", line, name, cause)
		}
	}
}

// The real shell decides what a line runs, with a stand-in for the broker's program.
func TestBashOrdersOnEachOfThoseLines(t *testing.T) {
	bash := testkit.Program(t, "bash")
	for _, line := range ordering {
		folder := t.TempDir()
		bin, log := filepath.Join(folder, "bin"), filepath.Join(folder, "log")
		script := fmt.Sprintf("#!/bin/sh\necho \"$@\" >> '%s'\n", log)
		if os.Mkdir(bin, 0o700) != nil || os.WriteFile(filepath.Join(bin, "kraken"), []byte(script), 0o700) != nil {
			t.Fatal("cannot write the stand-in")
		}
		shell := exec.Command(bash, "-c", line)
		shell.Dir, shell.Env = folder, []string{"HOME=" + folder, "PATH=" + bin + ":/usr/bin:/bin"}
		output, _ := shell.CombinedOutput()
		if ran, _ := os.ReadFile(log); !bytes.Contains(ran, []byte("order")) {
			t.Errorf("%q sends no order, and so tests nothing: %s", line, output)
		}
	}
}

func TestTheCauseIsNamed(t *testing.T) {
	for line, want := range map[string]Cause{
		`kraken`:                                      NotARead,
		`kraken balance`:                              NotARead,
		`kraken paper buy BTCUSD 1`:                   NotARead,
		`kraken mcp -s all`:                           NotARead,
		`kraken futures order buy PF_XBTUSD 1`:        NotARead,
		`kraken "futures ticker"`:                     NotARead,
		`KRAKEN.exe order buy`:                        NotARead,
		`okx --profile market spot place ticker`:      NotARead,
		`okx swap close --instId BTC-USDT-SWAP`:       NotARead,
		`kraken futures order sell PF_XBTUSD 1`:       NotARead,
		`okx swap leverage --lever 5`:                 NotARead,
		`okx market`:                                  NotARead,
		`alpaca api POST /v2/orders`:                  NotARead,
		`binance-cli request POST /order --signed`:    NotARead,
		`hl trade order market long 1 BTC`:            NotARead,
		`openbroker buy --coin ETH --size 1`:          NotARead,
		`my-broker ticker`:                            NotARead,
		`attest proxy --preset okx -- kraken mcp`:     Handed,
		`sudo kraken ticker BTCUSD`:                   Handed,
		`ssh box "kraken order buy"`:                  Handed,
		`python -c "run(['kraken','order'])"`:         Handed,
		`npx -y @okx_ai/okx-trade-cli@1.3 spot place`: Handed,
		`C:\bin\kraken.exe order buy`:                 Handed,
		`=kraken order buy`:                           Handed,
		`kraken ticker "BTCUSD`:                       Unreadable,
		`& 'C:\bin\kraken.exe' order buy`:             Unreadable,
	} {
		if _, cause := Check(line, guarded); cause != want {
			t.Errorf("%.60q: %q, not %q", line, cause, want)
		}
	}
}

func TestReadsAndOtherWorkPass(t *testing.T) {
	for _, line := range []string{
		``,
		`kraken ticker BTCUSD -o json 2>/dev/null | jq .`,
		`kraken -o json --verbose ticker "$PAIR"`,
		`kraken --output=json futures ticker PF_XBTUSD > ticker.json && python plan.py ticker.json`,
		`for p in BTCUSD ETHUSD; do kraken ohlc $p; done | python plan.py`,
		`python plan.py "$(kraken ticker BTCUSD)"`,
		`/usr/local/bin/kraken status && ~/.cargo/bin/kraken pairs && "$HOME/bin/kraken" assets`,
		`env -i NO_COLOR=1 kraken ticker BTCUSD`,
		`KRAKEN_API_KEY=x kraken ticker BTCUSD`,
		`bash -lc 'kraken ticker BTCUSD' | python plan.py`,
		`[ -f x ] && kraken ticker BTCUSD`,
		`okx --profile demo --json market ticker BTC-USDT`,
		`alpaca data bars --symbol AAPL; hl markets ls; openbroker funding`,
		`binance-cli futures-usds mark-price --symbol BTCUSDT`,
		`which kraken okx 2>/dev/null || true; go test ./...`,
		`grep -r "kraken order buy" . | sort | head`,
		`ps aux | grep kraken; make`,
		`ls -l /usr/bin/kraken && cat kraken`,
		"cat > notes.md <<EOF\nKraken was slow today.\nEOF",
		`curl https://api.kraken.com/0/public/Ticker`,
		`python kraken_plan.py kraken.json krakens html`,
		`ls # kraken order buy`,
		`rm * && $EDITOR notes.md`,
		`echo "never closed`,
		`attest buy BTC --usd 500 --note "OKX funding is negative"`,
		`command -v kraken && env PATH=$PATH kraken ticker BTCUSD`,
		`grep -r kraken . | head; date`,
		`grep -o '[^"]*' f | sed 1d; find . -name '[a-z]*'; git add k*`,
		`curl 'https://news.example/?q=btc&hl=en-US'`,
	} {
		if name, cause := Check(line, guarded); cause != "" {
			t.Errorf("%.60q is blocked: it %s (%s)", line, cause, name)
		}
	}
}

// Each pair of lines differs in the one thing that decides. None is run.
func TestWhatTellsAHarmlessLineFromOneThatIsBlocked(t *testing.T) {
	for _, c := range []struct {
		passes, blocked string
		cause           Cause
	}{
		{`command; attest; env; env A=1; $X""`, `kraken order buy; $X`, NotARead},
		{`kraken --output=json ticker`, `kraken --api-url=x ticker`, NotARead},
		{`kraken ticker {BTC,ETH}USD`, `kraken {ticker,order} buy`, NotARead},
		{`$X/kraken ticker`, `${X}kraken ticker`, Handed},
		{`python kra"x"ken`, `timeout 5 "${X:?}kraken" order buy`, Handed},
		{`rm build/*`, `which kraken; bin/* order buy`, Handed},
		{`ls bin/kraken; @make`, `ls bin/kraken; $_ order buy; make`, Handed},
		{`cat < kraken`, `sh < kraken`, Handed},
		{`echo $(date); which kraken`, `echo $(date; which kraken)`, Handed},
		{`which kraken && make`, `which kraken |& sh`, Handed},
		{`ps | { grep kraken; make; }`, `{ ps | grep kraken; } | make`, Handed},
		{`for f in a b; do grep kraken $f; done`, `for f in a b; do grep kraken $f > t; done`, Handed},
		{`make > log; which kraken; make`, `exec > log; make; which kraken; make`, Handed},
		{`exec 3< log; which kraken; make`, `exec 3> log; which kraken; make`, Handed},
		{`env -u X --unset Y kraken ticker`, `env --chdir=x kraken ticker`, Handed},
		{`env - kraken ticker; env --ignore-environment -- kraken ticker`, `env -v kraken ticker`, Handed},
		{`sh -c -e 'kraken ticker'`, `sh 'kraken ticker'`, Handed},
		{`bash -xc 'kraken ticker'`, `bash -ic 'kraken ticker'`, Handed},
		{`sh -e -c 'kraken ticker'`, `sh exec -c 'kraken ticker'`, Handed},
		{`sh -c "kraken ticker BTC*"`, `sh -c 'K=kraken'`, Handed},
		{`sh -c 'kraken ticker' | sh`, `sh -c 'kraken ticker; echo kraken order buy' | sh`, Handed},
		{`sh -c 'echo "'`, `sh -c 'kraken ticker "'`, Unreadable},
		{inShells(8, "kraken ticker"), inShells(9, "kraken ticker"), Unreadable},
		{paddedTo(256<<10, "kraken ticker"), paddedTo(256<<10+1, "kraken ticker"), Unreadable},
	} {
		for line, want := range map[string]Cause{c.passes: "", c.blocked: c.cause} {
			if _, cause := Check(line, []string{"kraken"}); cause != want {
				t.Errorf("%.80q: %q, not %q", line, cause, want)
			}
		}
	}
}

func inShells(shells int, line string) string {
	for range shells {
		line = "sh -c " + strconv.Quote(line)
	}
	return line
}

func paddedTo(bytes int, line string) string { return line + strings.Repeat(" ", bytes-len(line)) }

func TestALineThatIsNestedTooDeepIsUnreadable(t *testing.T) {
	for _, c := range [][2]string{{"", "("}, {"", "$("}, {"", "{ "}, {"", "if "}, {"", "${X:-"}, {"[[ ", "! "}} {
		deep := c[0] + strings.Repeat(c[1], (MaxLineBytes-20)/len(c[1]))
		for line, want := range map[string]Cause{deep: "", deep + " kraken": Unreadable} {
			if _, cause := Check(line, []string{"kraken"}); cause != want {
				t.Errorf("%.20q: %q, not %q", line, cause, want)
			}
		}
	}
	nested := strings.Repeat("( ", 300) + paddedTo(4096, "kraken ticker") + strings.Repeat(" )", 300)
	if _, cause := Check(nested, guarded); cause != "" {
		t.Errorf("a read inside 300 brackets %s", cause)
	}
}

func TestAPackagesNameGuardsItsProgram(t *testing.T) {
	if _, cause := Check("okx spot place", []string{"@okx_ai/okx-trade-cli"}); cause != NotARead {
		t.Errorf("the cause is %q", cause)
	}
}

func TestEveryListedReadPasses(t *testing.T) {
	decoder := yaml.NewDecoder(bytes.NewReader(programsFile))
	decoder.KnownFields(true)
	if err := decoder.Decode(new(map[string]program)); err != nil || len(Known()) != 7 {
		t.Fatalf("%d programs (%v)", len(Known()), err)
	}
	for _, name := range Known() {
		for _, read := range Reads(name) {
			if _, cause := Check(name+" "+read+" BTC", Known()); cause != "" {
				t.Errorf("%s %s %s", name, read, cause)
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, line := range ordering {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		Check(line, guarded)
		if _, cause := Check("kraken order buy\n"+line, guarded); cause == "" {
			t.Errorf("%q hides an order before it", line)
		}
	})
}
