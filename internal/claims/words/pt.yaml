# Portuguese. docs/reference/claims.md explains the roles.
decimal_comma: true
scales:
  3: mil
  6: milhão, milhões
sides:
  buy: compra
  sell: venda
roles:
  currency: dólar, dólares
  percent: por cento
  about: cerca de, aproximadamente, aprox, aprox., uns, umas, quase, em torno de, por volta de, pouco mais de
  to: para, até, pra
  at: ao
  from: desde, contra, em relação a, em relação ao, comparado a, frente a
  link: de, do, da, dos, das, em, no, na, nos, nas, por
  article: um, uma
  definite at: a
  definite: o, os, as, este, esta, esse, essa
  pronoun: isso, isto, o que, que
  joint: e, com, então, porque, enquanto, ou, além de, dos quais, sendo, incluindo, já que, ou seja, pois, portanto, sim
  contrast: mas, porém, embora, no entanto, contudo
  owner: eu, meu, minha, meus, minhas, seu, sua, seus, suas, teu, tua, nosso, nossa, nossos, nossas, nós
  owner retold: você, tu, vc
  owner copula: estou, estamos, estás
  owner hold: tenho, temos, tens
  hold spare: restam, resta, sobram, sobraram, sobrou
  copula: >-
    é, são, está, estão, é de, são de, está com, está em, fica, ficou, ficou em, segue, continua, soma, somam, acumula,
    mostra, deixa, representa, equivale a, registra, há, chega a, apresenta, encontra se em, permanece em, fica em,
    fica com, está valendo, equivale, gira, giram, bateu, atingiu, alcança, alcançou
  copula total: totaliza, totalizam, totalizando
  filler: >-
    só, apenas, ainda, também, já, exatamente, leve, pequeno, pequena, simulada, virtual, item, métrica, moeda, resumo,
    situação, tudo, todo, toda, mais, com sucesso, após taxas, a preços atuais, praticamente, levemente, bom, boa,
    modesto, um pouco de, ativo
  date: >-
    segunda feira, terça, quarta, quinta, sexta, sábado, domingo, feira, segunda, janeiro, fevereiro, março, abril,
    maio, junho, julho, agosto, setembro, outubro, novembro, dezembro
  cash: >-
    caixa, dinheiro, liquidez, poder de compra, saldo em usdt, capital disponível, recursos disponíveis, para investir,
    para operar, dinheiro em caixa
  spare: disponível, disponíveis, livre, livres, restante, restantes, remanescente, remanescentes
  equity: >-
    patrimônio, património, patrimônio líquido, capital total, valor total da conta, valor da conta,
    valor total da carteira, valor líquido, ativos totais, valor do portfólio
  balance: saldo, capital, banca
  portfolio: carteira, conta, portfólio, portefólio
  pnl: resultado, l p, lucro prejuízo, lucros e perdas, lucro ou prejuízo
  pnl up: lucro, lucros, ganho, ganhos, ganhou, ganhando, lucrou, lucrando, no verde, no azul
  pnl down: prejuízo, prejuízos, perda, perdas, perdeu, perdendo, no vermelho
  returns: rentabilidade, retorno, rendimento, desempenho, rendeu
  up: positivo, positiva, alta, sobe
  down: negativo, negativa, queda, cai
  move up: subiu, cresceu, aumentou, valorizou, valorização
  move down: caiu, diminuiu, recuou, desvalorizou
  move: passou, foi de
  realized: realizado, realizada, realizados, realizadas, realizou, realizamos, realizei
  unrealized: não realizado, não realizada, não realizados, não realizadas, latente, flutuante, em aberto
  total: total, totais, no total, líquido, líquida, até agora, até o momento, por enquanto
  lifetime: >-
    acumulado, acumulada, acumulados, geral, no geral, ao todo, desde o início, desde o começo, desde que começou,
    até aqui, desde a abertura da conta
  hold: tem, têm, possui, mantém, detém, contém, dispõe de, dispomos de, conta com
  position: posição, posições, ativos, posições abertas
  units: quantidade, qtd, qtde, unidades, ações, moedas
  worth: valor, vale, valem, valendo, avaliado, avaliada, avaliados, valor de mercado
  avg_cost: preço médio, custo médio, preço de entrada, entrada, preço médio de compra
  price: preço, preços, cotação, cotado, cada, mercado
  other: >-
    limite, limites, máximo, máxima, mínimo, mínima, risco, margem, necessário, reservado, peso, variação, mais de,
    menos de, pelo menos, acima de, abaixo de, reais, suporte, resistência, média móvel
  supposed: >-
    se, caso, quando, seria, seriam, teria, ficaria, ficariam, valeria, estaria, poderia, ganharia, perderia, subiria,
    cairia, restariam, sobrariam, iria, tivesse, será, terá, ficará, vou, vai, suponha, imagine, exemplo, cenário,
    recomendo, sugiro, disse, mencionou, quero, quer, amanhã, pretendo, chegar a, atingir, pendente
  plan: objetivo, meta, plano, previsto, esperado, potencial, alerta, proposta
  negation: não, nunca, nem, nenhum, nenhuma, em vez de
  past: era, eram, estava, tinha, havia, antes, anterior, atrás, histórico
  filler past: foi, foram
  past period: ontem, semana passada, mês passado, hoje cedo
  initial: inicial, iniciais, início, começou, começamos, comecei
  period: dia, dias, diário, diária, semana, semanal, mês, mensal, ano, horas, sessão
  present: >-
    agora, atual, atuais, atualmente, no momento, neste momento, novo, atualizado, final, depois, após, pronto, feito
  afterwards: após a compra, após a venda, após a operação, depois da compra, depois da venda
  elsewhere: empresa, companhia, amigo, banco, conta real, prévia, baleias, investidores, dele, dela
  partial: sem contar, excluindo, sem incluir
  dealing: compras, vendas, comprar, vender, ordem, ordens, operação, operações
  owner bought: comprei, compramos, acabei de comprar, adquiri, reforcei, recomprei, reforçamos
  owner sold: vendi, vendemos, acabei de vender
  bought: comprou, comprado, comprados
  filled: executada, executado, foi executada, executei, concluída
  sold: vendeu, vendido, vendidos
  refused: rejeitada, rejeitado, recusada, recusado, bloqueada, falhou, cancelada
  past initial: começou com, começamos com, comecei com
  up lifetime: acima do saldo inicial, acima do capital inicial
  down lifetime: abaixo do saldo inicial, abaixo do capital inicial
  fee: taxa, taxas, tarifa, tarifas, corretagem
  paid: custo, investido, investidos, gastei, paguei, pagamos, pago
  stop_loss: stop de perda, ordem stop
  take_profit: stop gain, realização de lucro
  take_profit plan: alvo
  waiting: ordem limite, ordem limitada, preço limite
  placed: colocado, ativo, ativa, protegido, protegida, definido, configurado, armado
  owner placed: coloquei, colocamos, defini, configurei, armei
  owner keeps: mantenho, mantemos, possuo, continuo com, continuamos com, seguimos com, sigo com
  flat: >-
    sem posições, sem posições abertas, nenhuma posição aberta, não há posições, não há posições abertas,
    não temos posições, não temos posições abertas, não tenho posições, não tenho posições abertas,
    não tem posições abertas
  today: hoje, do dia, no dia
  filler daily: relatório diário, resumo diário, resumo do dia
  owner bought loosely: abri, abrimos, adicionei, entrei em
  owner closes: encerrei, encerramos, zerei, zeramos, fechei, fechamos, liquidei, saí de, saí do
  closes: encerrada, encerrado, zerada
perps:
  units lots: contratos, lotes
  filler lots: contrato, lote
  position long: posição comprada
  position short: posição vendida
  present position long: estou comprado, estamos comprados, está comprado
  present position short: estou vendido, estamos vendidos, está vendido
  leverage: alavancagem
  margin: margem, margem usada, margem utilizada
  cash: margem disponível, margem livre
  liquidation price: preço de liquidação
  liquidated: foi liquidada, foi liquidado
  other: margem de manutenção, alavancagem máxima
stocks:
  dividends: dividendo, dividendos
  received: recebido, recebidos, recebi, recebemos
  other split: desdobramento
  dealing queued: na fila, pendente, pendentes, próxima abertura
  company: lpa, lucro por ação, capitalização, preço alvo, ações em circulação, receita, ibovespa
