# German. docs/reference/claims.md explains the roles.
decimal_comma: true
scales:
  3: tsd, tsd., tausend
  6: mio, mio., million, millionen
  9: mrd, mrd., milliarden
sides:
  buy: kauf, kauforder, kaufauftrag
  sell: verkauf, verkaufsorder, verkaufsauftrag
roles:
  currency: dollar, us dollar
  percent: prozent
  about: etwa, rund, ca, ca., circa, ungefähr, knapp, gut, fast
  at: zu, zum, à, notiert bei
  to: auf
  from: gegenüber, im vergleich zu, verglichen mit
  link: von, vom, an, in, im, bei, beim, für, des, aus, am, als
  article: ein, eine, einen, einem, einer
  definite: der, die, den, dem, dieser, diese, dieses
  definite pronoun: das
  pronoun: es, was
  joint: und, mit, weil, da, während, oder, sowie, davon, dazu, außerdem, inklusive, damit, somit, dass, ja, bzw.
  contrast: aber, jedoch, doch, sondern, allerdings, obwohl
  owner: >-
    ich, wir, mein, meine, meinem, meinen, dein, deine, deinem, deinen, deiner, deines, ihr, ihre, ihrem, ihren, ihres,
    unser, unsere, unserem, dir, dich, ihnen, uns
  owner retold: du, sie
  copula: >-
    ist, sind, bist, bin, beträgt, betragen, liegt, liegen, liegst, liege, steht, stehen, stehst, beläuft sich auf,
    belaufen sich auf, bleibt, zeigt, ergibt, macht, entspricht, kommt auf, weist, beläuft sich, summiert sich auf,
    verzeichnet, verzeichnest, sitzt, kommt, kommst, beläuft
  filler: >-
    nur, noch, auch, genau, weiterhin, unverändert, leicht, kleiner, kleinen, schon, sich, kennzahl, posten, betrag,
    übersicht, stand, alle, alles, erfolgreich, wurde, wurden, weitere, zu aktuellen kursen, also, erzielt, gemacht,
    erreicht, erwirtschaftet, praktisch, leichten, leichter, kleine, deutlich, solide, ordentlichen, immerhin, satte,
    komplett, vollständig, ganz, etwas, noch etwas, ebenfalls, keine sorge, nach gebühren
  date: >-
    montag, dienstag, mittwoch, donnerstag, freitag, samstag, sonntag, januar, februar, märz, april, mai, juni, juli,
    august, september, oktober, november, dezember, datum
  cash: >-
    bargeld, barbestand, bargeldbestand, barmittel, barguthaben, barreserve, bar, cashbestand, cash bestand,
    kassenbestand, kasse, liquidität, liquide mittel, kaufkraft, freies kapital, verfügbares kapital, usdt guthaben,
    usdt bestand, liquiden mittel, liquiden mitteln, barmitteln, freie mittel, freien mittel, verfügbare mittel,
    verfügbaren mittel, cashreserve, cashposition, zum investieren, zum handeln, bargelds
  spare: >-
    verfügbar, verfügbares, verfügbare, verfügbarer, frei, freies, freie, übrig, verbleibend, verbleibendes,
    verbleibender, zur verfügung, verfügbaren, freien, freier, verbleibende, verbleibenden, restliches, restliche,
    übrige, übriges, übriger, restlicher, liquide
  hold spare: bleiben, verbleiben
  equity: >-
    eigenkapital, gesamtwert, kontowert, depotwert, portfoliowert, gesamtvermögen, vermögen, gesamtkapital,
    nettovermögen, gesamtwerts, nettowert, depotstand, gesamtdepotwert
  balance: kontostand, guthaben, saldo, kapital, gesamtguthaben
  portfolio: konto, kontos, depot, depots, portfolio, portfolios, papierkonto, demokonto, musterdepot
  pnl: ergebnis, guv, g v, g&v, gewinn verlust, gewinn und verlust, tagesergebnis
  pnl total: gesamtergebnis, nettoergebnis
  pnl up: gewinn, gewinne, gewinns, im plus, plus von, gewonnen, verdient
  pnl down: verlust, verluste, im minus, minus von, verloren
  pnl total up: gesamtgewinn, nettogewinn
  pnl total down: gesamtverlust, nettoverlust
  pnl unrealized up: buchgewinn, buchgewinne, offener gewinn, offene gewinne
  pnl unrealized down: buchverlust, buchverluste, offener verlust, offene verluste
  returns: rendite, performance, wertentwicklung
  returns total: gesamtrendite, gesamtperformance
  up: plus, vorne
  down: minus, hinten
  move up: gestiegen, stieg, gewachsen, erhöht, zugelegt, steigt
  move down: gefallen, fiel, gesunken, sank, reduziert, sinkt
  realized: realisiert, realisierter, realisierte, realisiertes, realisierten, realisiertem
  unrealized: >-
    unrealisiert, unrealisierter, unrealisierte, unrealisiertes, unrealisierten, nicht realisiert, nicht realisierter,
    nicht realisierte, nicht realisiertes, nicht realisierten, unrealisiertem, schwebender, schwebende, offene, offener,
    offenen
  total: >-
    gesamt, gesamte, gesamter, gesamtes, netto, summe, zusammen, bisher, bislang, gesamten, bisheriger, bisherige,
    bisheriges
  lifetime: >-
    insgesamt, unterm strich, seit beginn, seit start, seit dem start, seit anfang an, kumuliert, seit kontoeröffnung,
    kumulierter, kumulierte, seit anfang
  hold copula: hast, habe, haben, hat
  hold: hält, enthält, verfügst über
  position: position, positionen, bestand, bestände, offene positionen, offenen positionen
  units: menge, anzahl, stück, anteile, einheiten, aktien
  worth: wert, marktwert, im wert von, bewertet
  avg_cost: >-
    durchschnittspreis, durchschnittskurs, einstandspreis, einstandskurs, einstand, einstiegspreis, einstiegskurs,
    einstieg, durchschnittlicher kaufpreis, durchschnittlichen kaufpreis, durchschnittlicher einstandspreis,
    durchschnittlichen einstandspreis, durchschnittlichen einstandskurs, im schnitt, ø
  price: preis, preise, kurs, kurse, notiert, je, pro, markt
  other: >-
    maximal, maximaler, mindestens, höchstens, risiko, benötigt, reserviert, anteil, veränderung, über, unter, mehr als,
    weniger als, tageslimit, orderlimit, verlustlimit, unterstützung, widerstand
  supposed: >-
    wenn, falls, sobald, sollte, würde, würdest, würden, wäre, wären, wärst, hätte, hättest, läge, lägest, bliebe,
    blieben, könnte, könntest, wird, werde, wirst, angenommen, beispiel, szenario, empfehle, sagtest, gesagt,
    geschrieben, ob, möchte, möchtest, will, willst, morgen, plane, erreichen, fehlen, fehlt
  plan: plan, geplant, erwartet, erwarteter, möglicher, alarm, vorschlag
  negation: nicht, kein, keine, keinen, nie, statt, weder
  past: war, waren, lag, lagen, betrug, hatte, hattest, vorher, zuvor, vor, früher, damals, verlauf
  past period: gestern, letzte woche, letzten monat, vortag, vorwoche, heute morgen
  initial: startguthaben, startkapital, anfangskapital, anfangs, ursprünglich, ursprünglichen, gestartet, start
  period: tag, tage, tagen, täglich, woche, monat, jahr, stunden, seit
  present: >-
    jetzt, nun, aktuell, aktuelle, aktueller, aktuelles, aktuellen, derzeit, momentan, zurzeit, gerade, soeben, neuer,
    neues, danach, nachher, erledigt
  afterwards: nach dem kauf, nach dem verkauf, nach dem trade
  elsewhere: unternehmen, firma, freund, bank, echtes konto, vorschau, wale, anleger, sein, seine
  partial: ohne, exklusive
  dealing: kaufen, verkaufen, order, auftrag, käufe, verkäufe
  bought: gekauft, kaufte, nachgekauft, erworben, aufgestockt, zugekauft
  filled: ausgeführt
  sold: verkauft, verkaufte
  refused: abgelehnt, blockiert, fehlgeschlagen, storniert
  retold: bereits
  up lifetime: über dem startkapital, über dem startguthaben
  down lifetime: unter dem startkapital, unter dem startguthaben
  by: um
  fee: gebühr, handelsgebühren, gebühren
  paid: erlös, kosten, investiert, ausgegeben, bezahlt, gezahlt
  stop_loss: stopp, stoploss, stop order, verluststopp
  take_profit: gewinnmitnahme, gewinnziel
  take_profit plan: ziel, kursziel
  waiting: limit, limitorder, limit order, kauflimit, wartet
  placed: gesetzt, platziert, aktiv, abgesichert, eingerichtet, hinterlegt, geschützt
  keeps: hältst, halte, halten, besitzt, besitze, besitzen
  flat: keine offenen positionen, keine positionen, keine position mehr, keine bestände
  today: heute, heutige, heutiger, heutiges, tagesergebnis, tagesgewinn, tagesverlust
  filler daily: tagesbericht, tagesupdate, tagesübersicht
  bought loosely: eröffnet
  closes: geschlossen, glattgestellt, aufgelöst, komplett verkauft, vollständig verkauft
perps:
  units lots: kontrakte
  filler lots: kontrakt
  leverage: hebel
  cash: freie margin, verfügbare margin
  liquidation price: liquidationspreis, liquidationskurs
  liquidated: wurde liquidiert
  other: maximaler hebel
stocks:
  dividends: dividende, dividenden
  received: erhalten, erhaltene, gutgeschrieben
  other split: aktiensplit
  dealing queued: vorgemerkt, ausstehend, nächsten eröffnung, börseneröffnung, handelsbeginn
  company: gewinn je aktie, gewinn pro aktie, kgv, marktkapitalisierung, kursziel, dividendenrendite, umsatz, dax
