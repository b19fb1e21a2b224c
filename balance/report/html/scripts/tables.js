// Tables that sort by any column: up, down, and then as they came.

const NEXT_ORDER = { none: "ascending", ascending: "descending", descending: "none" };
const FIGURE = /^(?:\(|about |under |over |[<>≤≥±~] ?)?([+−-]?\d[\d,]*(?:\.\d+)?(?:e[+-]?\d+)?)/;
const collator = new Intl.Collator("en", { numeric: true });

/** What a cell is sorted by. Figures come before words, and blanks are always last. */
function sortKey(text) {
  const figure = FIGURE.exec(text)?.[1].replace("−", "-").replaceAll(",", "");
  if (figure) return { rank: 0, figure: Number(figure), text };
  return { rank: text === "" || text === "–" ? 2 : 1, figure: 0, text };
}

function sorted(rows, column, sign) {
  const keyed = rows.map((row) => ({ row, ...sortKey(row.cells[column].textContent) }));
  keyed.sort(
    (a, b) => a.rank - b.rank || sign * (a.figure - b.figure || collator.compare(a.text, b.text)),
  );
  return keyed.map(({ row }) => row);
}

const firstOrders = new WeakMap();

/** A table's rows as they came, however it has been sorted since. */
export function rowsOf(table) {
  if (!firstOrders.has(table)) firstOrders.set(table, [...table.tBodies[0].rows]);
  return firstOrders.get(table);
}

function sortBy(heading) {
  const table = heading.closest("table");
  const order = NEXT_ORDER[heading.getAttribute("aria-sort") ?? "none"];
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  let rows = rowsOf(table);
  if (order !== "none") {
    heading.setAttribute("aria-sort", order);
    rows = sorted(rows, heading.cellIndex, order === "ascending" ? 1 : -1);
  }
  const body = table.tBodies[0];
  body.replaceChildren();
  for (const row of rows) body.append(row);
  table.dispatchEvent(new Event("sorted"));
}

/** A row as the pointer is told it: each cell under its heading. */
export function linesOf(table, row) {
  const headings = table.tHead.rows[0].cells;
  return [...row.cells]
    .map((cell, at) => [headings[at].textContent, cell.textContent])
    .filter(([, value]) => value);
}

export function startTables() {
  for (const heading of document.querySelectorAll("thead th")) {
    const button = element("button", heading.textContent);
    button.type = "button";
    if (!heading.textContent) button.setAttribute("aria-label", `Column ${heading.cellIndex + 1}`);
    button.addEventListener("click", () => sortBy(heading));
    heading.replaceChildren(button);
  }
}
