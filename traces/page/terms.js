// Explains a term where it stands. Any element with a `data-explain` attribute, in the body or made
// by explain(), shows that text while the pointer is on it or it has the focus. Escape hides it.

/** Between the box and what it explains, or the window's edge. */
const EXPLANATION_GAP_PIXELS = 6;

/** @type {HTMLElement | null} The term that the box stands at, if it stands at one. */
let explainedTerm = null;

/**
 * Makes an element a term, which the Tab key reaches.
 * @template {HTMLElement} Term
 * @param {Term} element
 * @param {string} explanation
 */
function explain(element, explanation) {
  element.dataset.explain = explanation;
  element.tabIndex = 0;
  element.setAttribute("aria-description", explanation);
  return element;
}

/**
 * @param {Element} parent
 * @param {string} text
 * @param {string} explanation
 */
function addTerm(parent, text, explanation) {
  return explain(add(parent, "span", text), explanation);
}

/**
 * Shows the box below a place, or above it where the window ends.
 * @param {string} text
 * @param {{left: number, top: number, bottom: number}} place In the window's pixels.
 */
function showExplanation(text, place) {
  const box = byId("explanation");
  explainedTerm = null;
  box.textContent = text;
  box.hidden = false;
  const gap = EXPLANATION_GAP_PIXELS;
  const mostLeft = document.documentElement.clientWidth - box.offsetWidth - gap;
  const fitsBelow = place.bottom + gap + box.offsetHeight <= innerHeight;
  box.style.left = `${clamp(place.left, gap, mostLeft)}px`;
  box.style.top = `${fitsBelow ? place.bottom + gap : place.top - gap - box.offsetHeight}px`;
}

function hideExplanation() {
  explainedTerm = null;
  byId("explanation").hidden = true;
}

/**
 * @param {EventTarget | null} target
 * @return {HTMLElement | null} The term that it is, or lies in.
 */
function termAt(target) {
  return target instanceof Element ? target.closest("[data-explain]") : null;
}

/** @param {EventTarget | null} target */
function explainTarget(target) {
  const term = termAt(target);
  if (!term) return;
  showExplanation(term.dataset.explain ?? "", term.getBoundingClientRect());
  explainedTerm = term;
}

function startTerms() {
  for (const term of document.querySelectorAll("[data-explain]")) {
    if (!(term instanceof HTMLElement)) continue;
    // The body breaks long explanations into lines.
    explain(term, (term.dataset.explain ?? "").replace(/\s+/g, " "));
  }
  document.addEventListener("pointerover", (event) => explainTarget(event.target));
  document.addEventListener("pointerout", (event) => {
    if (termAt(event.target)) hideExplanation();
  });
  document.addEventListener("focusin", (event) => explainTarget(event.target));
  document.addEventListener("focusout", hideExplanation);
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") hideExplanation();
  });
  // The Tab key may scroll a term into view, and then the box has to follow it.
  document.addEventListener("scroll", () => explainTarget(explainedTerm), {capture: true});
}

startTerms();
