// A table that sorts by any heading, and whose rows are chosen by a click, or by the arrow keys and
// Enter. It has every row, but makes their elements only as the reader nears them.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => any} value What it sorts by. Rows with `undefined` come last.
 * @property {(value: any, row: Row) => string} [text] Makes it a column of numbers.
 * @property {(cell: HTMLElement, row: Row) => void} [draw] Fills the cell, in place of the value.
 * @property {string} [explanation] Of the title.
 */

/** Several screens, and few enough to make within a frame or two. */
const ROWS_AT_A_TIME = 100;

/** Puts "layer2" before "layer10". */
const TEXT_ORDER = new Intl.Collator("en", {numeric: true});

/** @template Row */
class SortableTable {
  /**
   * @param {HTMLTableElement} table
   * @param {Column<Row>[]} columns
   * @param {(row: Row) => void} onChoose
   */
  constructor(table, columns, onChoose) {
    this.columns = columns;
    this.onChoose = onChoose;
    this.head = add(add(table, "thead"), "tr");
    this.body = add(table, "tbody");
    /** @type {Row[]} */
    this.rows = [];
    /** @type {Row | undefined} */
    this.chosen = undefined;
    /** @type {{column: Column<Row>, sign: number} | undefined} */
    this.order = undefined;
    this.endWatcher = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) this.addLines();
    });
    for (const column of columns) this.addHeading(column);
    this.body.addEventListener("keydown", (event) => this.pressKey(event));
  }

  /** @param {Row[]} rows Replace those that it has. */
  show(rows) {
    this.rows = this.sorted(rows);
    this.body.replaceChildren();
    this.addLines();
    this.mark(this.chosen);
  }

  /** @param {Row | undefined} row Is highlighted, and is where the Tab key enters. */
  mark(row) {
    this.chosen = row;
    const place = row === undefined ? -1 : this.rows.indexOf(row);
    const entry = place in this.body.rows ? place : 0;
    for (const [index, line] of [...this.body.rows].entries()) {
      line.setAttribute("aria-current", String(index === place));
      line.tabIndex = index === entry ? 0 : -1;
    }
  }

  /**
   * Sorts by a column, or turns the order round. Numbers start with the largest.
   * @param {Column<Row>} column
   */
  sortBy(column) {
    const firstSign = column.text ? -1 : 1;
    const sign = this.order?.column === column ? -this.order.sign : firstSign;
    this.order = {column, sign};
    for (const cell of this.head.cells) cell.removeAttribute("aria-sort");
    const heading = this.head.cells[this.columns.indexOf(column)];
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    this.show(this.rows);
  }

  /**
   * @private
   * @param {Row[]} rows
   */
  sorted(rows) {
    if (!this.order) return [...rows];
    const {column, sign} = this.order;
    const keyed = rows.map((row) => ({row, key: column.value(row)}));
    keyed.sort(({key: a}, {key: b}) => {
      if (a === undefined || b === undefined) {
        return Number(a === undefined) - Number(b === undefined);
      }
      return sign * (typeof a === "string" ? TEXT_ORDER.compare(a, b) : a - b);
    });
    return keyed.map(({row}) => row);
  }

  /**
   * @private
   * @param {Column<Row>} column
   */
  addHeading(column) {
    const cell = add(this.head, "th", "", column.text ? "number" : "");
    const button = add(cell, "button", column.title, "plain");
    if (column.explanation) explain(button, column.explanation);
    cell.onclick = () => this.sortBy(column);
  }

  /** @private */
  addLines() {
    const made = this.body.rows.length;
    for (const row of this.rows.slice(made, made + ROWS_AT_A_TIME)) this.addLine(row);
    this.endWatcher.disconnect();
    const last = this.body.lastElementChild;
    if (last && this.body.rows.length < this.rows.length) this.endWatcher.observe(last);
  }

  /**
   * @private
   * @param {Row} row
   */
  addLine(row) {
    const line = add(this.body, "tr");
    line.tabIndex = -1;
    line.setAttribute("aria-current", String(row === this.chosen));
    line.onclick = () => this.onChoose(row);
    for (const column of this.columns) {
      const cell = add(line, "td", "", column.text ? "number" : "");
      const value = column.value(row);
      if (column.draw) {
        column.draw(cell, row);
      } else if (value !== undefined) {
        cell.textContent = column.text ? column.text(value, row) : value;
        cell.title = cell.textContent ?? "";
      }
    }
  }

  /**
   * @private
   * @param {KeyboardEvent} event
   */
  pressKey(event) {
    if (!(event.target instanceof HTMLTableRowElement)) return;
    const place = event.target.sectionRowIndex;
    const last = this.rows.length - 1;
    /** @type {Record<string, number>} */
    const targets = {ArrowUp: place - 1, ArrowDown: place + 1, Home: 0, End: last};
    if (event.key in targets) {
      const target = clamp(targets[event.key], 0, last);
      while (this.body.rows.length <= target) this.addLines();
      event.target.tabIndex = -1;
      this.body.rows[target].tabIndex = 0;
      this.body.rows[target].focus();
    } else if (event.key === "Enter" || event.key === " ") {
      this.onChoose(this.rows[place]);
    } else {
      return;
    }
    event.preventDefault();
  }
}
