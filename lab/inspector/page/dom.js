// Finding and making elements. Whatever comes from a recording enters the page as a text node.
/* exported byId, html, svg, setText, setPressed, onClick */
"use strict";

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type] what it must be
 * @returns {T}
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!found || (type && !(found instanceof type))) {
    throw new Error(`the page lacks its element "${id}"`);
  }
  return /** @type {T} */ (/** @type {Element} */ (found));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function html(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) {
    made.className = className;
  }
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) {
    made.setAttribute(key, String(value));
  }
  made.append(...children);
  return /** @type {SVGGraphicsElement} */ (made);
}

/**
 * Leaves an unchanged text alone, so that it stays selected and is not read aloud again.
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  const element = byId(id);
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/**
 * @param {Element | null} button
 * @param {boolean} pressed
 */
function setPressed(button, pressed) {
  button?.setAttribute("aria-pressed", String(pressed));
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
function onClick(id, action) {
  byId(id).addEventListener("click", () => action());
}
