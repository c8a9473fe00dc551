// The layout of every PDF. `as_pdf.py` gives all of its text as data, so none is read as markup.
#let given = json(bytes(sys.inputs.printouts))
#let (green, red, muted, faint) = ("#0f5c42", "#b3202c", "#5d6a63", "#dfe2dc").map(rgb)

#set document(title: given.sections.first().title)
#set text(font: "Noto Sans", size: 8pt, dir: ltr)
#set par(leading: 0.6em, spacing: 0.9em)
#set page(
  paper: "us-letter",
  flipped: true,
  margin: (rest: 34pt, bottom: 42pt),
  footer: context text(muted, grid(
    columns: (1fr, 50pt),
    given.footer, align(right)[Page #counter(page).display()],
  )),
)

// Noto would build "ị" from "i" and a dot, and some readers would then copy every "i" as "ị".
#show regex(`[\p{Latin}--\p{ASCII}]\p{M}*`.text): set text(features: (ccmp: 0))

// A word too long for its column may break between any two letters.
#let wrapping(words) = {
  show regex("[\S&&\P{Thai}]{20,}"): word => word.text.clusters().map(box).join()
  words
}

#let sheet(section) = {
  let cell(words) = if words.len() < 20 { words } else { wrapping(words) }
  table(
    columns: section.columns.map(column => column.width * 1fr),
    align: section.columns.map(column => if column.is_number { right } else { left }),
    inset: (x: 4pt, y: 4.5pt),
    stroke: (bottom: 0.4pt + faint, rest: none),
    table.header(..section.columns.map(column => table.cell(
      fill: green,
      align(bottom, text(white, weight: "bold", column.label)),
    ))),
    ..section.rows.flatten().map(cell),
    ..section.total.map(words => table.cell(stroke: (top: 1pt), strong(words))),
    ..section.to_date.flatten().map(words => text(muted, words)),
  )
}

// Drawn from the same measurements as a page's chart: see `casino.charts`.
#let chart(drawn) = block(breakable: false, above: 18pt, {
  block(below: 8pt, strong(drawn.title))
  set text(7pt)
  let down = 0.65pt // flatter than on a page
  block(width: 100%, height: drawn.height * down, {
    for tick in drawn.ticks {
      let label = box(width: (drawn.left - 6) * 1pt, align(right, tick.label))
      let rule = line(length: (drawn.width - drawn.left) * 1pt, stroke: 0.5pt + faint)
      place(dy: tick.y * down - 3pt, label)
      place(dx: drawn.left * 1pt, dy: tick.y * down, rule)
    }
    for bar in drawn.bars {
      let (x, y, width, height) = bar.box
      let fill = if bar.negative { red } else { green }
      let label = box(width: 400pt, align(center, bar.label))
      place(dx: x * 1pt, dy: y * down, rect(width: width * 1pt, height: height * down, fill: fill))
      place(dx: (bar.middle - 200) * 1pt, dy: (drawn.height - 16) * down, label)
    }
  })
})

#for section in given.sections {
  pagebreak(weak: true)
  block(below: 10pt, text(16pt, green, weight: "bold", section.title))
  section.heading.map(((label, words)) => [*#label:* #wrapping(words)]).join(h(14pt))
  sheet(section)
  for note in section.notes { block(text(muted, wrapping(note))) }
  if section.chart != none { chart(section.chart) }
}
