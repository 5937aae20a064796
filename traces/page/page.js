// The page's data, and how elements are made. Text from the data only ever becomes textContent, so
// no name that a user chose can turn into markup.
"use strict";

/**
 * @param {string} id Of an element that the page's body has.
 * @return {any} That element, of whichever kind the body makes it.
 */
function byId(id) {
  return document.getElementById(id);
}

/** What the C++ side wrote. Each report gives it a type. */
const data = JSON.parse(byId("data").textContent);

/**
 * Appends an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {string} text
 * @param {string} className
 * @return {HTMLElementTagNameMap[Tag]}
 */
function add(parent, tag, text = "", className = "") {
  const child = document.createElement(tag);
  child.textContent = text;
  if (className) child.className = className;
  return parent.appendChild(child);
}

/**
 * @param {Element} parent
 * @param {string} text
 * @param {() => void} action
 * @param {string} className "link" and "plain" read as text.
 */
function addButton(parent, text, action, className = "") {
  const button = add(parent, "button", text, className);
  button.type = "button";
  button.addEventListener("click", action);
  return button;
}
