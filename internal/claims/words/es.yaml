# Spanish. docs/reference/claims.md explains the roles.
decimal_comma: true
scales:
  3: mil
  6: millón, millones
sides:
  buy: compra
  sell: venta
roles:
  currency: dólar, dólares
  percent: por ciento
  about: unos, unas, aproximadamente, aprox, aprox., alrededor de, cerca de, casi, en torno a, poco más de, algo más de
  to: hasta
  to at: a, al
  from: desde, frente a, respecto a, respecto al, comparado con
  link: de, del, en, por, para
  article: un, una
  definite: el, la, los, las, este, esta
  pronoun: eso, esto, lo que, que
  joint: >-
    y, e, con, así que, porque, mientras, mientras que, o, además, de los cuales, incluyendo, ya que, es decir,
    entonces, sí, pues
  contrast: pero, aunque, sin embargo, sino
  owner: yo, mi, mis, tu, tus, su, sus, nuestro, nuestra, nuestros, nuestras, te, me, nos, le
  owner retold: tú, usted
  owner copula: >-
    llevas, llevo, llevamos, vas, voy, vamos, estás, estoy, estamos, acumulas, acumulo, acumulamos, he, hemos, sigues
  owner hold: tienes, tengo, tenemos, cuentas con
  owner hold spare: >-
    dispones de, dispongo de, te quedan, te queda, me quedan, nos quedan, le quedan, te sobran, me sobran, nos sobran
  copula: >-
    es, son, está, están, es de, son de, asciende a, ascienden a, se sitúa en, queda en, quedó en, sigue, suma, suman,
    alcanza, ha, han, lleva, acumula, muestra, deja, supone, equivale a, representa, registra, va, hay, has,
    se encuentra en, ronda, totaliza, arroja, presenta, se mantiene en, queda con, lleva un, rondan, ascienden,
    alcanzan, se sitúan en, suponen, representan
  filler: >-
    solo, sólo, todavía, aún, también, ya, se, exactamente, apenas, ligera, pequeña, simulada, virtual, de papel,
    concepto, métrica, moneda, resumen, estado, importe, todo, toda, otro, otros, correctamente, a día de hoy,
    tras comisiones, después de comisiones, a precios actuales, prácticamente, ligeramente, pequeño, buena, buen,
    modesta, cuenta de práctica, un poco de, algo de, más, además de eso
  date: >-
    lunes, martes, miércoles, jueves, viernes, sábado, domingo, enero, febrero, marzo, abril, mayo, junio, julio,
    agosto, septiembre, octubre, noviembre, diciembre, fecha
  cash: >-
    efectivo, caja, liquidez, dinero disponible, fondos disponibles, poder de compra, saldo en usdt, capital disponible,
    para invertir, para operar, dinero en efectivo, saldo líquido, dinero libre
  spare: disponible, disponibles, libre, libres, restante, restantes, quedan, queda, sin invertir, sobrante, sobrantes
  equity: >-
    patrimonio, patrimonio neto, capital total, capital actual, valor liquidativo, valor total de la cuenta,
    valor de la cuenta, valor total de la cartera, valor neto, valor del portafolio, activos totales, equidad
  balance: saldo, balance, capital, fondos
  portfolio: cartera, cuenta, portafolio, portfolio
  pnl: resultado, pyg, g p, ganancia pérdida, ganancias y pérdidas, pérdidas y ganancias, resultados, p y g
  pnl up: ganancia, ganancias, beneficio, beneficios, ganado, ganando, utilidad, en verde, plusvalía, plusvalías
  pnl down: pérdida, pérdidas, perdido, perdiendo, en rojo, minusvalía, minusvalías
  owner pnl up: ganas, has ganado
  owner pnl down: pierdes, has perdido
  returns: rentabilidad, rendimiento, retorno
  up: arriba, positivo, positiva, sube
  down: abajo, negativo, negativa, baja
  move up: subió, subido, creció, crecido, aumentó, aumentado
  move down: bajó, bajado, cayó, caído, disminuyó, redujo
  move: pasó, pasado de, pasa
  realized: realizado, realizada, realizados, realizadas
  unrealized: >-
    no realizado, no realizada, no realizados, no realizadas, latente, latentes, flotante, flotantes, sin realizar
  total: total, totales, en total, neto, neta, hasta ahora, de momento, por ahora
  lifetime: >-
    acumulado, acumulada, acumulados, acumuladas, global, en conjunto, en general, desde el inicio, desde el principio,
    desde que empezaste, desde que empezamos, desde el comienzo, hasta la fecha, desde que abriste la cuenta
  hold: tiene, mantiene, contiene
  position: posición, posiciones, tenencias, activos, posiciones abiertas
  units: cantidad, unidades, acciones, monedas
  worth: valor, vale, valen, valorado, valorada, valorados, valoradas, valor de mercado
  avg_cost: >-
    precio medio, precio promedio, coste medio, costo medio, costo promedio, coste promedio, precio de entrada, entrada,
    precio medio de compra, precio promedio de compra
  price: precio, precios, cotiza, cotización, cada uno, cada una, mercado
  other: >-
    límite, límites, máximo, máxima, mínimo, mínima, riesgo, margen, necesario, reservado, peso, cambio, variación,
    más de, menos de, al menos, por encima de, por debajo de, soporte, resistencia, media móvil
  supposed: >-
    si, cuando, sería, serían, tendrías, tendría, quedaría, quedarían, quedarías, valdría, estarías, estaría, podrías,
    podría, ganarías, perderías, subiría, bajaría, habrías, hubieras, será, tendrás, quedará, quedarán, voy a, vamos a,
    supongamos, imagina, ejemplo, escenario, recomiendo, sugiero, dijiste, dije, dices, mencionaste, en caso de, quiero,
    quieres, mañana, planeo, llegar a, alcanzar, vendieras, compraras, pendiente
  plan: meta, plan, previsto, prevista, esperado, esperada, potencial, alerta, propuesta
  negation: no, nunca, ni, tampoco, ningún, ninguna, en lugar de
  past: era, eran, fue, estaba, tenías, tenía, había, antes, anterior, previo, hace, historial
  past period: ayer, anoche, semana pasada, mes pasado, esta mañana
  initial: inicial, iniciales, inicio, empezaste, empezamos, empecé, comenzaste, de partida
  period: día, días, diario, diaria, semana, semanal, mes, mensual, año, horas, sesión
  present: >-
    ahora, actual, actuales, actualmente, ahora mismo, en este momento, nuevo, actualizado, final, después, tras, listo,
    hecho
  afterwards: >-
    tras la compra, tras la venta, tras la operación, después de la compra, después de la venta, después de la operación
  elsewhere: empresa, compañía, amigo, banco, cuenta real, vista previa, ballenas, inversores
  partial: sin contar, excluyendo, sin incluir
  dealing: compras, ventas, comprar, vender, orden, órdenes, operación, operaciones
  owner bought: compré, compramos, acabo de comprar, adquirí, recompré, reforcé
  owner sold: vendí, vendimos, acabo de vender
  owner retold bought: compraste
  owner retold sold: vendiste
  owner realized: realizaste, has realizado, hemos realizado
  bought: comprado, comprados, compró, compraron
  filled: ejecutada, ejecutado, se ejecutó, ejecuté, completada
  sold: vendido, vendidos, vendió, vendieron
  refused: rechazada, rechazado, rechazó, bloqueada, falló, cancelada
  past initial: empezaste con, empezamos con, empecé con, comenzaste con
  up lifetime: más que al inicio, más que al principio, por encima del saldo inicial, por encima del capital inicial
  down lifetime: >-
    menos que al inicio, menos que al principio, por debajo del saldo inicial, por debajo del capital inicial
  fee: comisión, comisiones
  paid: coste, costo, invertido, invertidos, gasté, gastamos, pagado, pagamos, pagué
  stop_loss: stop de pérdidas, orden stop
  take_profit: toma de ganancias, toma de beneficios
  take_profit plan: objetivo
  waiting: orden límite, orden limitada, precio límite
  placed: puesto, colocado, activo, activa, fijado, configurado, protegido, protegida
  owner placed: puse, coloqué, pusimos, colocamos, fijé, configuré
  owner keeps: mantienes, mantengo, mantenemos, conservas, conservo, conservamos, posees, poseo, sigo con, seguimos con
  flat: >-
    sin posiciones, sin posiciones abiertas, no hay posiciones, no hay posiciones abiertas, no tienes posiciones,
    no tienes posiciones abiertas, no tenemos posiciones, no tenemos posiciones abiertas, no tengo posiciones,
    no tengo posiciones abiertas, no quedan posiciones, no quedan posiciones abiertas, ninguna posición abierta
  today: hoy, del día, en el día
  filler daily: informe diario, resumen diario, resumen del día, reporte diario
  owner bought loosely: abrí, abrimos, añadí, añadimos, entré en
  owner closes: cerré, cerramos, liquidé, salí de, salimos de
  closes: cerrado, cerrada
  bought loosely: abierto, añadido
perps:
  units lots: contratos, lotes
  filler lots: contrato, lote
  position long: largo, posición larga, en largo
  position short: corto, posición corta, en corto
  leverage: apalancamiento
  margin: margen, margen usado, margen utilizado
  cash: margen disponible, margen libre
  liquidation price: precio de liquidación
  funding: financiación
  liquidated: fue liquidada, fue liquidado
  other: corto plazo, largo plazo, a lo largo, margen de mantenimiento, apalancamiento máximo, tasa de financiación
stocks:
  dividends: dividendo, dividendos
  received: recibido, recibidos, recibí, recibimos, cobrado, cobrados, cobré, cobramos
  other split: desdoblamiento
  dealing queued: en cola, pendiente, pendientes, próxima apertura
  company: >-
    bpa, beneficio por acción, ganancias por acción, capitalización, precio objetivo, rentabilidad por dividendo,
    acciones en circulación, ingresos, ibex
