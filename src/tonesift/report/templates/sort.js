const collator = new Intl.Collator(undefined, { numeric: true });

function sortKey(cell) {
  const text = (cell.dataset.value ?? cell.textContent).trim();
  const number = Number(text.replace(/[,%]/g, "").replace("−", "-"));
  return text === "" ? null : Number.isNaN(number) ? text : number;
}

function sortBy(table, heading) {
  const keyed = [...table.tBodies[0].rows].map((row) => [sortKey(row.cells[heading.cellIndex]), row]);
  const numeric = keyed.every(([key]) => typeof key !== "string");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  keyed.sort(([a], [b]) => {
    if (a === null || b === null) return (a === null) - (b === null); // blanks go last either way
    return (descending ? -1 : 1) * (numeric ? a - b : collator.compare(a, b));
  });
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  table.tBodies[0].append(...keyed.map(([, row]) => row));
}

for (const heading of document.querySelectorAll("table.sortable thead th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => sortBy(heading.closest("table"), heading));
}
