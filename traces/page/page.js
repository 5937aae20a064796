// What the reports share. Text from the data only ever becomes textContent.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const PALETTE = ["#2f6fbf", "#e08a1e", "#2e9e6b", "#c8453c", "#8560b5", "#3aa5b8", "#8c6d4f", "#98a2ad"];

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.font.family = "system-ui, sans-serif";
Chart.defaults.plugins.legend.labels.boxWidth = 12;

function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

function figure(value) {
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString("en-US", digits);
}

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const compact = (value) => value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 4 });

function axis(title, extra = {}) {
  const isRound = (value) => /^[125]0*$/.test(value.toPrecision(6).replace(/^[0.]+|\.|e.*/g, ""));
  const label = (value, index, ticks) => {
    if (extra.type !== "logarithmic") return compact(value);
    const isEnd = index === 0 || index === ticks.length - 1;
    return isRound(value) || (ticks.length < 16 && !isEnd) ? compact(value) : "";
  };
  return { type: "linear", title: { display: true, text: title }, ticks: { callback: label, maxRotation: 0 }, ...extra };
}

// Columns are {title, value(row), text(value)}. Returns a function that shows other rows.
function sortableTable(table, columns, onClick) {
  const MOST_ROWS = 2000;
  const head = add(add(table, "thead"), "tr");
  const body = add(table, "tbody");
  let rows = [];
  let order = null;
  function show(newRows) {
    rows = [...newRows];
    if (order) {
      const key = (row) => order.column.value(row) ?? Infinity;
      const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
      rows.sort((a, b) => order.sign * compare(key(a), key(b)));
    }
    body.replaceChildren();
    for (const row of rows.slice(0, MOST_ROWS)) {
      const line = add(body, "tr");
      line.onclick = () => onClick(row);
      for (const column of columns) {
        const value = column.value(row);
        const cell = add(line, "td", value === undefined ? "" : column.text ? column.text(value) : value);
        cell.title = cell.textContent;
        if (column.text) cell.className = "number";
      }
    }
    if (rows.length > MOST_ROWS) add(add(body, "tr"), "td", `and ${figure(rows.length - MOST_ROWS)} more`);
  }
  for (const column of columns) {
    const cell = add(head, "th", column.title);
    if (column.text) cell.className = "number";
    cell.onclick = () => {
      order = { column, sign: order?.column === column ? -order.sign : column.text ? -1 : 1 };
      for (const other of head.children) other.removeAttribute("aria-sort");
      cell.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
      show(rows);
    };
  }
  return show;
}
